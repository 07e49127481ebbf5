#include <fmt/core.h>

#include "bayesat/commands/command.hpp"
#include "bayesat/commands/formulas/formula_input.hpp"
#include "bayesat/commands/networks/network_input.hpp"
#include "bayesat/commands/programs/program_input.hpp"

namespace bayesat::commands {
namespace {

FileKind convert_network(Call& call, const Source& input, const std::string& path) {
  if (kind_of_path(path) == FileKind::cnf) {
    throw InputError("a network becomes a formula by a reduction: see 'bayesat reduce --help'");
  }
  const FileKind kind = network_kind_of_path(path);
  call.warn(write_network(path, load_network(call, input), call.budget()));
  return kind;
}

FileKind convert_formula(Call& call, const Source& input, const std::string& path) {
  if (is_network(kind_of_path(path).value_or(FileKind::cnf))) {
    throw InputError("a formula becomes a network by a reduction: use 'bayesat reduce --to sti'");
  }
  const FormulaFile& file = load_formula(call, input);
  if (const std::uint32_t added = file.problem.formula.variables - file.inputs(); added > 0) {
    call.warn(fmt::format("{} became {} more: the count of models is kept, but not their share{}",
                          file.has_factor() ? "the factor"
                          : file.is_typed   ? "nested parts"
                                            : "long XOR lines",
                          counted(added, "variable"),
                          file.has_factor() ? "" : ", which 'bayesat reduce --to majsat' keeps"));
  }
  call.write(path, [&](Output& output) { write_dimacs(output, file.problem, preamble_of(file)); });
  return FileKind::cnf;
}

Report run_convert(Call& call) {
  const std::string path = call.arguments().required_text(output_option.name);
  const Source input = model_input(call);
  if (is_story(input) || names_a_story(path)) return convert_program(call, input, path);
  refuse_data(call);
  refuse_question(call);
  const FileKind kind =
      is_network(model_kind(input)) ? convert_network(call, input, path) : convert_formula(call, input, path);
  if (is_standard_output(path)) return {};
  return {fmt::format("Wrote {} as {}\n", path, name(kind)),
          Json::Object{{"output", path}, {"format", name(kind)}}};
}

}  // namespace

Command convert_command() {
  return {
      .name = "convert",
      .operands = "FILE",
      .summary = "Write the same model in another format",
      .description =
          "Writes a network as .bif, .xmlbif or .xml, .net, .xdsl or .uai, or a formula as clean DIMACS in "
          "the Model Counting Competition's dialect. The exact meaning is kept. A further .gz, .xz or .bz2 "
          "compresses the file, which appears whole or not at all. A finite program becomes a network, and "
          "any network a .story, which asks --query given --evidence.",
      .options = {output_option, formula_option, ignore_header_option, data_option, query_option,
                  evidence_option},
      .examples = {"student.bif -o student.xdsl", "cachet.cnf -o clean.cnf.xz"},
      .run = run_convert,
      .keys = {{"output format"}}};
}

}  // namespace bayesat::commands
