// Answers by the definitions, for both ends of a reduction.
#pragma once

#include <functional>

#include "bayesat/formula/counting_problem.hpp"

namespace bayesat::testing {

/// Visits each model, by a backtracking search that gives up at the first false clause. It suits formulas
/// whose later variables are mostly fixed by earlier ones.
void for_each_model(const Formula& formula, const std::function<void(const Assignment&)>& visit);

/// Tries the assignments in order, but counts at once all that extend one which satisfies every clause.
Integer plain_count(const Formula& formula);
Rational plain_weighted_count(const CountingProblem& problem);

}  // namespace bayesat::testing
