// A CNF with any given number of models, and no auxiliary variable.
#pragma once

#include "bayesat/formula/formula.hpp"
#include "bayesat/number/exact.hpp"

namespace bayesat {

/// The formula is quadratic in the worst case, so its size has a limit.
inline constexpr std::size_t max_below_literals = 500'000'000;

/// Adds clauses that say "`unless` holds, or the binary number with these digits is less than `bound`". The
/// first digit is the most significant, and 0 <= bound <= 2^digits. At most one clause a digit, or one in all
/// for bound 0. Throws Stopped past max_below_literals.
void require_below(Formula& formula, std::span<const Literal> digits, const Integer& bound,
                   Clause unless = {});

}  // namespace bayesat
