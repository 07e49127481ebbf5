// Applying Cooper's reduction. Any network of ORs and ANDs whose output equals the formula counts.
#include <fmt/core.h>

#include "bayesat/enumerate/models.hpp"
#include "bayesat/teaching/exercise/formulas.hpp"
#include "bayesat/teaching/exercise/kind.hpp"

namespace bayesat::teaching {
namespace {

/// The network with the connective swapped at each gate that `chosen` picks.
template <class Chosen>
std::string with_swaps(Network network, Chosen chosen) {
  for (const Vertex vertex : all_vertices(network)) {
    const Gate* gate = gate_at(network, vertex);
    if (gate != nullptr && chosen(gate->kind)) swap_connective(network, vertex);
  }
  return definitions(network);
}

std::vector<Misconception> cooper_misconceptions(const Formula& formula, const Network& network) {
  std::string unsigned_text = definitions(network);
  replace_all(unsigned_text, "!", "");
  std::vector<std::string> short_of_a_clause;
  for (std::size_t left_out = 0; left_out < formula.clauses.size(); ++left_out) {
    Formula rest{formula.variables};
    for (std::size_t i = 0; i < formula.clauses.size(); ++i) {
      if (i != left_out) rest.clauses.add(formula.clauses[i]);
    }
    short_of_a_clause.push_back(definitions(textbook_network(rest, 2)));
  }
  return {{"swapped-connectives",
           "A clause is an OR of its literals, and the formula is an AND of its clauses.",
           {with_swaps(network, [](Gate::Kind) { return true; }),
            with_swaps(network, [](Gate::Kind kind) { return kind == Gate::Kind::any; }),
            with_swaps(network, [](Gate::Kind kind) { return kind == Gate::Kind::all; })}},
          {"dropped-negations",
           "A negative literal holds when its root is false: keep the negations.",
           {unsigned_text}},
          {"missed-clause", "One clause does not reach the output.", short_of_a_clause}};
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
