#include "bayesat/search/tree/instance.hpp"

#include <algorithm>
#include <array>

namespace bayesat::search {

Instance::Instance(Problem tidy_problem, Advice search_advice, const Options& search_options)
    : options(search_options),
      problem(std::move(tidy_problem)),
      incidence(problem.formula),
      gates(problem, incidence, options.uses(Technique::pruning) && !search_advice.bonus.empty()),
      advice(std::move(search_advice)),
      shown(incidence.variable_words),
      weighted(incidence.variable_words),
      weights(problem.weights.begin(), problem.weights.end()) {
  advice.bonus.resize(incidence.variables);
  for (std::uint32_t i = 0; i < incidence.variables; ++i) {
    if (!problem.hidden[i]) shown[i / 64] |= bit_of(i);
    if (problem.has_weights(Variable{i})) weighted[i / 64] |= bit_of(i);
  }
  for (std::size_t code = 0; code < weights.size(); code += 2) {
    weight_sums.emplace_back(problem.weights[code] + problem.weights[code + 1]);
  }
}

Problem Instance::problem_of(Component component, std::optional<Literal> given) const {
  std::vector<Variable> variables;
  for (const Block& block : incidence.variables_in(component)) {
    for_each_node(block.word, block.bits, [&](std::uint32_t node) { variables.push_back(Variable{node}); });
  }
  Problem part;
  std::vector<Literal> literals;
  const auto add_clause = [&](Clause clause) {
    literals.clear();
    for (const Literal literal : clause) {
      const auto place = std::ranges::lower_bound(variables, literal.variable());
      if (place == variables.end() || *place != literal.variable()) continue;
      literals.emplace_back(static_cast<Variable>(place - variables.begin()), literal.is_positive());
    }
    // A binary clause with an assigned variable is satisfied.
    if (clause.size() != 2 || literals.size() == 2) part.formula.clauses.add(literals);
  };
  if (given) add_clause({&*given, 1});
  for (const Variable variable : variables) {
    part.add_variable(problem.is_hidden(variable));
    for (const Literal literal : {positive(variable), negative(variable)}) {
      for (const Literal other : incidence.implications[(~literal).code()]) {
        if (literal < other) add_clause(std::array{literal, other});
      }
    }
  }
  for (const Block& block : incidence.clauses_in(component)) {
    for_each_node(block.word, block.bits, [&](std::uint32_t node) { add_clause(incidence.clause(node)); });
  }
  for (std::size_t i = 0; !problem.weights.empty() && i < variables.size(); ++i) {
    part.weights.push_back(problem.weight(positive(variables[i])));
    part.weights.push_back(problem.weight(negative(variables[i])));
  }
  return part;
}

std::size_t Instance::bytes() const {
  return incidence.bytes() + 8 * problem.size() + 128 * weights.size();
}

}  // namespace bayesat::search
