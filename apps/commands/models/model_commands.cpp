// The commands that take a model of any kind: `convert` and `info`.
#include <fmt/core.h>

#include <cmath>

#include "bayesat/commands/command.hpp"
#include "bayesat/commands/formulas/formula_input.hpp"
#include "bayesat/commands/networks/network_input.hpp"
#include "bayesat/commands/programs/program_input.hpp"
#include "bayesat/formats/file_kind.hpp"
#include "bayesat/number/decimal.hpp"
#include "bayesat/questions/info.hpp"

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

/// The sizes are known long before the plan, and are worth printing even if planning is stopped.
struct Facts {
  Rows rows;
  Json json;

  Report report() const { return {aligned(rows), json}; }

  void add_plan(const questions::PlanCost& plan) {
    const auto rounded = [](double log2) { return std::isfinite(log2) ? std::round(log2 * 10) / 10 : 0; };
    rows.emplace_back("Best plan",
                      fmt::format("width {}, largest table 2^{} entries, about 2^{} operations", plan.width,
                                  rounded(plan.log2_largest_table), rounded(plan.log2_operations)));
    json.add("width", plan.width).add("log2_largest_table", rounded(plan.log2_largest_table));
    json.add("log2_cost", rounded(plan.log2_operations));
  }
};

Report formula_info(Call& call, const FormulaFile& file, Facts facts) {
  const CountingProblem& problem = file.problem;
  questions::FormulaSizes sizes =
      questions::sizes((file.has_factor() ? file.stated->problem : problem).formula);
  sizes.variables = file.inputs();
  facts.rows.emplace_back("Problem", competition_type(problem));
  facts.rows.emplace_back("Size", fmt::format("{} ({} unused), {}, {}", counted(sizes.variables, "variable"),
                                              sizes.unused_variables, counted(sizes.clauses, "clause"),
                                              counted(sizes.literals, "literal")));
  if (file.gates() > 0) {
    facts.rows.emplace_back("", "as a CNF with " + counted(file.gates(), "gate") + " for the nested parts");
    facts.json.add("gates", file.gates());
  }
  if (file.has_factor()) {
    facts.rows.emplace_back("Factor", shortened(file.stated->factor));
    facts.json.add("factor", file.stated->factor);
  }
  if (file.is_typed) {
    const std::vector<std::string>& names = file.circuit->vocabulary.names;
    facts.json.add("names", Json::Array(names.begin(), names.end()));
  }
  facts.rows.emplace_back("Longest clause", counted(sizes.longest_clause, "literal"));
  facts.json.add("type", competition_type(problem)).add("variables", sizes.variables);
  facts.json.add("unused_variables", sizes.unused_variables).add("clauses", sizes.clauses);
  facts.json.add("literals", sizes.literals).add("longest_clause", sizes.longest_clause);
  call.if_stopped(facts.report());
  facts.add_plan(questions::best_plan(problem.formula, call.budget()));
  return facts.report();
}

void add_states(Facts& facts, const NetworkFile& file) {
  Json by_variable = Json::Object{};
  for (const Vertex vertex : file.variables()) {
    const Node& node = file.network[vertex];
    std::string listed;
    for (const std::string& state : *node.states) listed.append(listed.empty() ? "" : ", ").append(state);
    facts.rows.emplace_back("  " + node.name, listed);
    by_variable.add(node.name, Json::Array(node.states->begin(), node.states->end()));
  }
  facts.json.add("states", std::move(by_variable));
}

Report network_info(Call& call, const NetworkFile& file, Facts facts) {
  const questions::NetworkSizes sizes = questions::sizes(file.network, call.budget());
  facts.rows.emplace_back(
      "Size", counted(sizes.vertices, "vertex", "vertices") + ", " + counted(sizes.edges, "edge"));
  if (!file.auxiliary.empty()) {
    facts.rows.emplace_back("", fmt::format("of the vertices, {} only spell {}", file.auxiliary.size(),
                                            file.undirected ? "the potentials of an undirected model"
                                                            : "tables too large to write out"));
    facts.json.add("auxiliary", file.auxiliary.size());
  }
  facts.rows.emplace_back("At most", fmt::format("{} and {} a vertex", counted(sizes.most_parents, "parent"),
                                                 counted(sizes.most_states, "state")));
  facts.rows.emplace_back("Average blanket", fmt::format("{:.2f} vertices", sizes.average_blanket.get_d()));
  facts.json.add("vertices", sizes.vertices)
      .add("edges", sizes.edges)
      .add("average_blanket", sizes.average_blanket);
  facts.json.add("most_parents", sizes.most_parents).add("most_states", sizes.most_states);
  call.if_stopped(facts.report());
  facts.add_plan(questions::best_plan(file.network, call.budget()));
  if (call.arguments().has("states")) add_states(facts, file);
  return facts.report();
}

Report run_info(Call& call) {
  const Source input = model_input(call);
  if (is_story(input)) return describe_program(call, input);
  refuse_data(call);
  const FileKind kind = model_kind(input);
  Facts facts{{{"Format", std::string(name(kind))}}, Json::Object{{"format", name(kind)}}};
  if (is_network(kind)) return network_info(call, load_network(call, input), std::move(facts));
  return formula_info(call, load_formula(call, input), std::move(facts));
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

Command info_command() {
  return {.name = "info",
          .operands = "FILE",
          .summary = "Show a model's size, and the cost of the best plan found",
          .description =
              "Shows the size of a formula or a network, and what variable elimination would cost on all of "
              "it, in the best order found. The width is the most variables in one table, less one. A real "
              "question is often far cheaper, since evidence and zeros rule much out.",
          .options = {{"states", "", "List a network's variables with their states"},
                      formula_option,
                      data_option,
                      ignore_header_option},
          .examples = {"instances/formulas/wide-clauses.cnf", "student.bif --states"},
          .run = run_info,
          .keys = {{"format width log2_largest_table log2_cost"},
                   {"type variables unused_variables clauses literals longest_clause"},
                   {.names = "vertices edges average_blanket most_parents most_states", .without = "formula"},
                   {"states", "states"}}};
}

}  // namespace bayesat::commands
