// The plain, weighted or projected count of a formula, by the engine of the caller's choice.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "bayesat/base/budget.hpp"
#include "bayesat/formula/circuit.hpp"
#include "bayesat/formula/counting_problem.hpp"
#include "bayesat/questions/techniques.hpp"

namespace bayesat::questions {

enum class CountEngine {
  automatic,  ///< Search, which hands narrow formulas and components to eliminate.
  search,
  eliminate,  ///< On Cooper's network. Declines projections and negative weights.
  enumerate,
};

/// "auto", "search", "eliminate" or "enumerate".
std::string_view name(CountEngine engine);
/// Throws InputError, with the nearest name, if there is none such.
CountEngine count_engine_named(std::string_view name);

struct CountOptions {
  CountEngine engine = CountEngine::automatic;
  Techniques without;
  /// Also proves the answer, for bayesat-check. Only the search can, and it then runs on one thread. The
  /// proof is of the file that write_dimacs() makes of the problem, or of a circuit's to_cnf().
  bool certifies = false;
};

/// What a count has proved so far.
struct PartialCount {
  Bounds bounds;
  /// Of the clauses, if that is known: weights can bring the count of a satisfiable formula to 0.
  std::optional<bool> satisfiable;
  /// The engine that did the work: `automatic` only if search and eliminate each did a part.
  CountEngine engine = CountEngine::search;
  Statistics statistics;  ///< Of the search.
};

/// A finished count: the bounds are equal, and `satisfiable` is known.
struct CountAnswer : PartialCount {
  std::string certificate;  ///< The text of its file, if the options ask for one.

  const Rational& value() const { return bounds.lower; }
};

/// A stop carries a PartialCount, unless the chosen engine declined the problem.
CountAnswer count(const CountingProblem& problem, const CountOptions& options = {},
                  const Budget& budget = Budget());

/// The same for a formula with nested parts, over its author's own variables.
CountAnswer count_circuit(const Circuit& circuit, const CountOptions& options = {},
                          const Budget& budget = Budget());

}  // namespace bayesat::questions
