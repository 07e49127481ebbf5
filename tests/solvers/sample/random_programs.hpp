// Seeded programs for testing the exact method and simplify against answers found without them.
#pragma once

#include <string>

#include "bayesat/base/random.hpp"
#include "bayesat/number/exact.hpp"

namespace bayesat::testing {

/// From the whole grammar, with finitely many runs. Some fail, some are refused, and some have no answer.
std::string random_finite_program(Random& random);

/// Continuous and discrete draws and readings, of which some are conjugate and some get in the way.
std::string random_mixed_program(Random& random);

struct NormalProgram {
  std::string text;
  /// Of its result, by conditioning the joint covariance matrix.
  Rational mean;
  Rational variance;
};

/// Normals with affine means, sums that they share, and readings.
NormalProgram random_normal_program(Random& random);

}  // namespace bayesat::testing
