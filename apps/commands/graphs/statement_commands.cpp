// Statements I(X, Z, Y): decided from the numbers of a network, or derived from others.
#include <fmt/core.h>

#include "bayesat/commands/command.hpp"
#include "bayesat/commands/graphs/graph_input.hpp"
#include "bayesat/commands/networks/network_input.hpp"
#include "bayesat/commands/numbers.hpp"
#include "bayesat/commands/programs/program_input.hpp"
#include "bayesat/formats/typed_graph.hpp"
#include "bayesat/independence/graphoid.hpp"
#include "bayesat/questions/independent.hpp"
#include "bayesat/teaching/explain/separation.hpp"
#include "bayesat/teaching/notation.hpp"

namespace bayesat::commands {
namespace {

using namespace independence;
using questions::Dependence;

Json states_json(const Network& network, const Findings& findings) {
  Json::Object states;
  for (const auto& [vertex, state] : findings)
    states.emplace_back(network[vertex].name, (*network[vertex].states)[index(state)]);
  return states;
}

Json witness_json(const Network& network, const Dependence& witness) {
  return Json::Object{{"x", states_json(network, witness.x)},
                      {"y", states_json(network, witness.y)},
                      {"given", states_json(network, witness.given)},
                      {"joint", witness.joint},
                      {"product", Rational(witness.of_x * witness.of_y)}};
}

void add_witness(Rows& rows, const Network& network, const Dependence& witness) {
  const std::string x = teaching::findings_text(network, witness.x);
  const std::string y = teaching::findings_text(network, witness.y);
  const std::string given =
      witness.given.empty() ? "" : " | " + teaching::findings_text(network, witness.given);
  rows.emplace_back("Witness", fmt::format("Pr({}, {}{}) = {}", x, y, given, with_decimal(witness.joint)));
  rows.emplace_back("", fmt::format("Pr({0}{2}) * Pr({1}{2}) = {3}", x, y, given,
                                    with_decimal(witness.of_x * witness.of_y)));
}

Report run_independent(Call& call) {
  const Source input = operand_input(call);
  refuse_story(call, input);
  if (is_typed_graph(input))
    throw InputError("independence is decided from a network's numbers; for a graph alone, use dsep");
  const NetworkFile& file = load_network(call, input);
  const Dag graph(file.network);
  const independence::Triple triple = read_triple(call.arguments(), graph);
  const questions::Independence result =
      questions::independent(file.network, triple, complete_evidence({}, file).findings, call.budget());
  Rows rows{
      {"Question", teaching::triple_text("I", graph, triple) + "?"},
      {"Answer", result.separated ? "yes, independent: they are d-separated, so the numbers do not matter"
                 : result.holds() ? "yes, independent by these numbers, though not d-separated"
                                  : "no, dependent"}};
  if (result.witness) add_witness(rows, file.network, *result.witness);
  return {aligned(rows),
          Json::Object{{"independent", result.holds()},
                       {"witness", result.witness ? witness_json(file.network, *result.witness) : Json()},
                       {"separated", result.separated}}};
}

/// Splits at the commas and semicolons that follow a statement's closing bracket.
std::vector<std::string_view> statements_in(std::string_view list) {
  std::vector<std::string_view> statements;
  for (std::size_t close = 0; (close = list.find(')')) != std::string_view::npos;) {
    statements.push_back(list.substr(0, close + 1));
    list.remove_prefix(std::min(list.size(), list.find_first_not_of(",; \t\r\n", close + 1)));
  }
  if (!list.empty()) statements.push_back(list);
  return statements;
}

Report proof_report(const Proof& proof, const Statement& goal, const std::vector<std::string>& names) {
  Json json = Json::Object{{"derivable", proof.derivation.has_value()}};
  if (!proof.derivation) {
    json.add("derivation", nullptr).add("consequences", proof.consequences.size());
    return {fmt::format("No derivation exists. Apart from trivial ones, the axioms give {} from the "
                        "premises,\nand {} is not among them.\n",
                        counted(proof.consequences.size(), "statement"), text(goal, names)),
            json};
  }
  Rows rows;
  Json::Array lines;
  for (const Line& line : *proof.derivation) {
    Json::Array from;
    for (const std::size_t source : line.from) from.emplace_back(source + 1);
    const std::string sources = teaching::listed(
        line.from.size(), " and ", [&](std::size_t i) { return std::to_string(line.from[i] + 1); });
    rows.emplace_back(fmt::format("{:>2}. {}", rows.size() + 1, text(line.statement, names)),
                      fmt::format("{}{}{}", name(line.axiom), sources.empty() ? "" : " of ", sources));
    lines.emplace_back(Json::Object{
        {"statement", text(line.statement, names)}, {"axiom", name(line.axiom)}, {"from", from}});
  }
  const std::size_t steps = step_count(*proof.derivation);
  json.add("derivation", lines).add("steps", steps).add("shortest", proof.shortest);
  return {aligned(rows) + fmt::format("Derived in {}; {}.\n", counted(steps, "step"),
                                      proof.shortest ? "no derivation has fewer"
                                                     : "the search for one with fewer was cut short"),
          json};
}

Report run_derive(Call& call) {
  std::vector<std::string> names;
  std::vector<Statement> premises;
  for (const std::string& list : call.arguments().texts("from")) {
    for (const std::string_view typed : statements_in(list))
      premises.push_back(parse_statement(typed, names));
  }
  const Statement goal = parse_statement(call.operand(), names);
  return proof_report(prove(premises, goal, call.budget()), goal, names);
}

}  // namespace

Command independent_command() {
  return {.name = "independent",
          .operands = "NETWORK",
          .summary = "Decide conditional independence exactly, from the numbers",
          .description =
              "Decides I(X, Z, Y): whether Pr(x, y | z) = Pr(x | z) * Pr(y | z) wherever Pr(z) > 0. If not, "
              "it names states at which the two sides differ.",
          .options = {x_option, y_option, given_option},
          .examples = {"student.bif --x D --y P --given M"},
          .run = run_independent,
          .keys = {{"independent witness separated"}}};
}

Command derive_command() {
  return {
      .name = "derive",
      .operands = "STATEMENT",
      .summary = "Derive an independence by the graphoid axioms",
      .description =
          "Finds a shortest derivation of the statement from the premises by symmetry, decomposition, weak "
          "union, contraction and triviality, or shows that there is none. A statement is I(X, Z, Y), with "
          "the condition in the middle and braces around a set, or X _||_ Y | Z.",
      .options = {{"from", "STATEMENTS", "Premises, with commas between them", 0, true}},
      .examples = {"'I(A, C, B)' --from 'I(A, {}, B), I(C, B, A)'"},
      .run = run_derive,
      .keys = {{"derivable derivation steps shortest"}}};
}

}  // namespace bayesat::commands
