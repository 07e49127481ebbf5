#include "bayesat/commands/command.hpp"
#include "bayesat/commands/formulas/compiled_input.hpp"
#include "bayesat/commands/formulas/count_options.hpp"
#include "bayesat/commands/formulas/formula_input.hpp"
#include "bayesat/commands/model.hpp"
#include "bayesat/commands/numbers.hpp"
#include "bayesat/formats/nnf.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat::commands {
namespace {

constexpr Option circuit_output_option{.name = output_option.name,
                                       .value = "F.nnf",
                                       .help = "Where to write the circuit, in d4's format",
                                       .letter = 'o',
                                       .is_output = true};

Report run_compile(Call& call) {
  const Arguments& arguments = call.arguments();
  if (!call.takes_models()) arguments.require(output_option.name);
  const Source input = model_input(call);
  const FormulaFile& file = load_formula(call, input);
  const std::shared_ptr<const Compiled> compiled = compile_whole(call, file);
  const Dnnf& circuit = compiled->formula.circuit();
  const Rational count = compiled->formula.count({}, call.budget());
  const NnfSize size = nnf_size(circuit);
  Report report{.json = Json::Object{{"count", file.problem.weights ? count : count_json(count)},
                                     {"nodes", size.nodes},
                                     {"edges", size.edges}}};
  const auto path = arguments.text(output_option.name);
  if (!path) {
    report.model = std::make_shared<Model>(file);
    if (file.is_typed) report.model->text = input.model != nullptr ? input.model->text : input.text;
    report.model->compiled = compiled;
    return report;
  }
  call.write(*path, [&](Output& output) { write_nnf(output, circuit); });
  if (is_standard_output(*path)) return {};
  report.text = fmt::format("Wrote {}: {} and {}\nCount: {}\n", *path, counted(size.nodes, "node"),
                            counted(size.edges, "edge"), shortened(count));
  if (file.problem.shown) report.text += "The circuit is over the shown variables alone.\n";
  if (file.problem.weights) report.text += "The count is weighted, but the circuit holds no weights.\n";
  return report;
}

}  // namespace

Command compile_command() {
  return {
      .name = "compile",
      .operands = "F.cnf",
      .summary = "Compile a formula to a circuit that answers further questions quickly",
      .description =
          "Writes a decision-DNNF that is equivalent to the formula, in the format of the compiler d4. Such "
          "a circuit gives counts under assumptions, marginals and samples in one or two passes. For a file "
          "with 'c p show' lines, it is over the shown variables. It holds no weights.",
      .options = {circuit_output_option, without_option(), formula_option, ignore_header_option},
      .examples = {"instances/configuration/bicycle.cnf -o bicycle.nnf"},
      .run = run_compile,
      .keys = {{"count nodes edges"}}};
}

}  // namespace bayesat::commands
