#pragma once

#include "bayesat/formula/counting_problem.hpp"

namespace bayesat {

/// The problem's shown variables, in increasing order: all of them, unless it is projected.
inline std::vector<Variable> shown_variables(const CountingProblem& problem) {
  if (problem.shown) return *problem.shown;
  std::vector<Variable> all(problem.formula.variables);
  for (std::uint32_t i = 0; i < all.size(); ++i) all[i] = Variable{i};
  return all;
}

}  // namespace bayesat
