#include "bayesat/formula/validate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bayesat/base/error.hpp"
#include "bayesat/number/validate.hpp"

namespace bayesat {
namespace {

void validate_literals(Clause literals, std::size_t variables, std::string_view owner, std::size_t position) {
  for (const Literal literal : literals) {
    if (index(literal.variable()) < variables) continue;
    throw InputError(fmt::format("{} {} uses variable {}, but may use only the first {}, counting from 0",
                                 owner, position, index(literal.variable()), variables));
  }
}

}  // namespace

void validate(const Formula& formula, const Vocabulary* vocabulary) {
  if (formula.variables > max_variables)
    throw InputError(fmt::format("a formula may have at most {} variables", max_variables));
  for (std::size_t i = 0; i < formula.clauses.size(); ++i)
    validate_literals(formula.clauses[i], formula.variables, "clause", i);
  if (vocabulary == nullptr) return;
  const Lists<Literal>& gates = vocabulary->gates;
  if (gates.size() > formula.variables) throw InputError("the formula has more gates than variables");
  const std::size_t inputs = formula.variables - gates.size();
  for (std::size_t i = 0; i < gates.size(); ++i) validate_literals(gates[i], inputs + i, "gate", i);
  if (!vocabulary->names.empty() && vocabulary->names.size() != inputs)
    throw InputError(
        fmt::format("the formula has {} inputs, but {} names", inputs, vocabulary->names.size()));
}

void validate(const CountingProblem& problem) {
  validate(problem.formula);
  if (problem.weights) validate_weights(*problem.weights, problem.formula.variables);
  if (!problem.shown || problem.shown->empty()) return;
  if (std::ranges::adjacent_find(*problem.shown, std::greater_equal()) != problem.shown->end())
    throw InputError("the shown variables must be sorted and distinct");
  if (index(problem.shown->back()) >= problem.formula.variables)
    throw InputError(fmt::format("the formula has no variable {} to show", index(problem.shown->back())));
}

void validate_weights(std::span<const Rational> weights, std::uint32_t variables) {
  if (weights.size() != 2 * std::size_t{variables}) {
    throw InputError(fmt::format("{} variables need {} weights, one for each literal, but there are {}",
                                 variables, 2 * std::size_t{variables}, weights.size()));
  }
  for (const Rational& weight : weights) validate(weight, "a literal's weight");
}

}  // namespace bayesat
