// The counter's own form of a problem, in which every weight is an integer, so that nothing needs a gcd until
// the end. A simplification rewrites the clauses, calls remove() for each variable that it has taken out of
// them, and leaves the rest to tidy().
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "bayesat/base/budget.hpp"
#include "bayesat/formula/counting_problem.hpp"
#include "bayesat/search/proof/history.hpp"
#include "bayesat/search/variable_map.hpp"

namespace bayesat::search {

struct Problem {
  Formula formula;
  std::vector<bool> hidden;
  /// By literal code, and 1 for hidden variables. Empty: all 1.
  std::vector<Integer> weights;
  /// Multiplies the count. Once the formula is known to have no model, this is 0 and the formula is empty.
  Integer scale = 1;
  /// Kept up by every pass once it is given. It is dropped when the count turns out to be 0.
  std::optional<VariableMap> map;
  /// Likewise, for a certificate. No variable may then be frozen.
  std::optional<History> history;
  /// Whether a pass may show a variable that the shown ones define, so that the search can decide on it.
  bool shows_gates = true;

  bool is_hidden(Variable variable) const { return hidden[index(variable)]; }
  bool is_frozen(Variable variable) const { return map && map->is_frozen(variable); }
  bool has_weights(Variable variable) const {
    return !weights.empty() &&
           (weights[positive(variable).code()] != 1 || weights[negative(variable).code()] != 1);
  }
  Integer weight(Literal literal) const { return weights.empty() ? Integer(1) : weights[literal.code()]; }
  /// Variables and literals.
  std::size_t size() const { return formula.variables + formula.clauses.items().size(); }

  Variable add_variable(bool is_hidden);
  /// For a variable that is no longer to count: see Fate for the arguments.
  void remove(Variable variable, Fate::Kind kind, Literal literal, std::span<const Clause> clauses = {});
  void refute() { *this = {.scale = 0, .history = std::move(history)}; }
  /// For a pass whose new clauses say the same as the old: see History::record_exchange().
  void exchange_clauses(Lists<Literal> clauses);
};

/// A caller's problem, by reference.
struct Input {
  explicit Input(const Formula& plain) : formula(plain) {}
  explicit Input(const CountingProblem& problem)
      : formula(problem.formula),
        weights(problem.weights ? &*problem.weights : nullptr),
        shown(problem.shown ? &*problem.shown : nullptr) {}

  const Formula& formula;
  const std::vector<Rational>* weights = nullptr;
  const std::vector<Variable>* shown = nullptr;
  /// For a circuit: see Problem::map and Problem::shows_gates.
  const std::vector<Variable>* frozen = nullptr;
  bool shows_gates = true;
};

/// The input's count is the problem's over the denominator.
struct Scaled {
  Problem problem;
  Integer denominator = 1;
};

/// Clears the denominators, forbids the literals of weight 0, and keeps the clauses as they are.
Scaled scale_to_integers(const Input& input);

/// Propagates units and drops the variables that no clause has left, keeping the order of the rest.
/// Afterwards each clause is sorted and has at least two literals, of distinct variables.
void tidy(Problem& problem, const Budget& budget);
bool is_tidy(const Formula& formula);

/// The problem in which variable i is the old `order[i]`. Throws std::logic_error if the order
/// repeats a variable, or lacks one that a clause has.
Problem renumbered(const Problem& problem, std::span<const Variable> order);

/// For each literal, the positions of its clauses that have at least `shortest` literals.
Lists<std::uint32_t> occurrences(const Formula& formula, std::size_t shortest = 0);

/// For each literal, those that it implies through one binary clause.
Lists<Literal> implications(const Formula& formula);

}  // namespace bayesat::search
