#pragma once

#include <optional>
#include <vector>

#include "bayesat/formula/formula.hpp"
#include "bayesat/number/exact.hpp"

namespace bayesat {

/// One of the Model Counting Competition's four problems: the sum, over the assignments to the shown
/// variables that extend to a model, of the product of their literals' weights.
struct CountingProblem {
  Formula formula;
  /// By literal code, and of any sign. Absent: all 1. The weights of hidden variables play no part.
  std::optional<std::vector<Rational>> weights;
  /// Sorted and distinct. Absent: all variables.
  std::optional<std::vector<Variable>> shown;
};

}  // namespace bayesat
