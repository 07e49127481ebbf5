// Applying Cooper's reduction. Any network of ORs and ANDs whose output equals the formula counts.
#include <fmt/core.h>

#include <set>

#include "bayesat/enumerate/models.hpp"
#include "bayesat/teaching/exercise/formulas.hpp"
#include "bayesat/teaching/exercise/kind.hpp"

namespace bayesat::teaching {
namespace {

/// The network with the connective swapped at each gate of this kind, or at every gate.
Network with_swaps(Network network, std::optional<Gate::Kind> kind) {
  for (const Vertex vertex : all_vertices(network)) {
    const Gate* gate = gate_at(network, vertex);
    if (gate != nullptr && gate->kind == kind.value_or(gate->kind)) swap_connective(network, vertex);
  }
  return network;
}

Network without_negations(Network network) {
  for (Node& node : network.nodes) {
    if (const Gate* gate = std::get_if<Gate>(node.rule.get()))
      node.rule = share(Gate{gate->kind, std::vector(gate->inputs.size(), true_state)});
  }
  return network;
}

std::vector<Misconception> cooper_misconceptions(const Formula& formula, const Network& network) {
  std::vector<Misconception> causes{
      {"swapped-connectives", "A clause is an OR of its literals, and the formula is an AND of its clauses."},
      {"dropped-negations", "A negative literal holds when its root is false: keep the negations."},
      {"missed-clause", "One clause does not reach the output."}};
  std::set<TruthTable> taken{output_table(network)};
  const auto add = [&](Misconception& cause, const Network& wrong) {
    if (taken.insert(output_table(wrong)).second) cause.answers.push_back(definitions(wrong));
  };
  add(causes[0], with_swaps(network, std::nullopt));
  for (const Gate::Kind kind : {Gate::Kind::any, Gate::Kind::all}) add(causes[0], with_swaps(network, kind));
  add(causes[1], without_negations(network));
  for (std::size_t left_out = 0; left_out < formula.clauses.size(); ++left_out) {
    Formula rest{formula.variables};
    for (std::size_t i = 0; i < formula.clauses.size(); ++i) {
      if (i != left_out) rest.clauses.add(formula.clauses[i]);
    }
    add(causes[2], textbook_network(rest, 2));
  }
  return causes;
}

}  // namespace

Exercise cooper_exercise(Random& random, unsigned level) {
  const Formula formula = random_formula(
      random, by_level<FormulaSize>(level, {3, {2, 2, 2}}, {4, {2, 2, 3, 3}}, {5, {2, 3, 3, 4}}));
  const unsigned most_parents = level == 3 ? 2 : 0;
  const Network network = textbook_network(formula, level == 3 ? 2 : formula.variables);
  const Integer models = enumerate::count(formula, exercise_budget());
  Document solution{
      Paragraph{"Each clause becomes an OR of its literals, and a chain of ANDs gathers the clauses."},
      definitions_grid(network), Figure{gates_diagram(network)},
      Paragraph{
          fmt::format("Each assignment to the roots has probability $1/{0}$ and fixes every other vertex, so "
                      "$Pr(formula = true) = {1}/{0}$, the share of models. The STI question is whether this "
                      "exceeds $1/2$.",
                      1U << formula.variables, models.get_str())}};
  return {
      formula_model(formula).add("most_parents", most_parents == 0 ? Json() : Json(most_parents)),
      {Paragraph{"Reduce MAJSAT for this formula to STI by Cooper's construction."}, formula_display(formula),
       Paragraph{fmt::format(
           "The roots $x1, …, x{}$ are fair coins. Define the other vertices, each as one OR or one "
           "AND of its parents, which may be negated, so that the vertex `formula` is true "
           "exactly when $φ$ is.{}",
           formula.variables, most_parents == 0 ? "" : " No vertex may have more than two parents.")}},
      "Write the definitions as in `p = x1 | !x2; q = x2 | x3; formula = p & q`.",
      Answers{
          {.form = Form::reduction,
           .most_parents = most_parents,
           .names = variable_names(formula),
           .right = {definitions(network)},
           .misconceptions = cooper_misconceptions(formula, network),
           .otherwise = "Your output is not the formula."},
          {"Give each clause a vertex, whose parents are the clause's variables.",
           most_parents == 0 ? "The output is true when all the clauses' vertices are."
                             : "Split a wide gate: $a ∨ b ∨ c$ is $d ∨ c$, for a new vertex $d = a ∨ b$."},
          std::move(solution)}};
}

}  // namespace bayesat::teaching
