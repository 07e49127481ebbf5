#include <fmt/core.h>

#include "bayesat/commands/command.hpp"
#include "bayesat/commands/graphs/graph_input.hpp"
#include "bayesat/commands/networks/network_input.hpp"
#include "bayesat/commands/numbers.hpp"
#include "bayesat/commands/programs/program_input.hpp"
#include "bayesat/formats/typed_graph.hpp"
#include "bayesat/questions/independent.hpp"
#include "bayesat/teaching/explain/separation.hpp"
#include "bayesat/teaching/notation.hpp"

namespace bayesat::commands {
namespace {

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

}  // namespace bayesat::commands
