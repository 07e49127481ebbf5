// The plain, weighted or projected count of a formula, by the engine of the caller's choice.
#pragma once

#include <optional>
#include <string_view>

#include "bayesat/base/budget.hpp"
#include "bayesat/formula/counting_problem.hpp"
#include "bayesat/search/search.hpp"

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
  search::Options search;
};

/// `bounds`, `satisfiable`, `stopped`, `statistics` and value() are as in search::Result.
struct CountAnswer : search::Result {
  /// The engine that did the work: `automatic` only if search and eliminate each did a part.
  CountEngine engine = CountEngine::search;
};

/// A limit is an outcome, with bounds. Throws Stopped only when the chosen engine declines the problem.
CountAnswer count(const CountingProblem& problem, const CountOptions& options = {},
                  const Budget& budget = Budget());

}  // namespace bayesat::questions
