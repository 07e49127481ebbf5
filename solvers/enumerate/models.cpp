#include "bayesat/enumerate/models.hpp"

#include <algorithm>

namespace bayesat::enumerate {
namespace {

/// Counts in binary on `variables`. Returns false on coming back to all false.
bool advance(Assignment& assignment, const std::vector<Variable>& variables) {
  for (const Variable variable : variables) {
    assignment[index(variable)].flip();
    if (assignment[index(variable)]) return true;
  }
  return false;
}

/// Whether some values of the hidden variables, which start and end all false, satisfy the formula.
bool extends(const Formula& formula, Assignment& assignment, const std::vector<Variable>& hidden,
             Pacer& pacer) {
  bool found = false;
  do {
    pacer.spend(1 + formula.clauses.items().size());
    found = formula.satisfied_by(assignment);
  } while (!found && advance(assignment, hidden));
  for (const Variable variable : hidden) assignment[index(variable)] = false;
  return found;
}

}  // namespace

ModelCount count(const CountingProblem& problem, const Budget& budget) {
  std::vector<Variable> shown;
  std::vector<Variable> hidden;
  for (std::uint32_t i = 0; i < problem.formula.variables; ++i) {
    const bool is_shown = !problem.shown || std::ranges::binary_search(*problem.shown, Variable{i});
    (is_shown ? shown : hidden).push_back(Variable{i});
  }
  ModelCount result;
  Assignment assignment(problem.formula.variables);
  Pacer pacer(budget);
  do {
    if (!extends(problem.formula, assignment, hidden, pacer)) continue;
    Rational weight = 1;
    for (std::size_t i = 0; problem.weights && i < shown.size(); ++i) {
      weight *= (*problem.weights)[Literal(shown[i], assignment[index(shown[i])]).code()];
      pacer.spend(100);
    }
    result.count += weight;
    result.satisfiable = true;
  } while (advance(assignment, shown));
  return result;
}

Integer count(const Formula& formula, const Budget& budget) {
  return count(CountingProblem{formula}, budget).count.get_num();
}

}  // namespace bayesat::enumerate
