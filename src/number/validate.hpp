#pragma once

#include <string_view>

#include "bayesat/number/exact.hpp"

namespace bayesat {

/// GMP leaves Rational(30, 100) as it is given, and then computes wrongly with it. Throws InputError, calling
/// the number `what`, unless it is in lowest terms with a positive denominator.
void validate(const Rational& number, std::string_view what);

/// The same for a threshold on a probability, which must also lie in [0, 1].
void validate_threshold(const Rational& threshold);

}  // namespace bayesat
