// The weight of a clamped draw in rationals, and the rule that makes densities comparable.
#pragma once

#include "bayesat/program/value.hpp"

namespace bayesat::program {

/// The mass or the density at `target`. A density is rational for `uniform`, for `beta` with whole
/// parameters, and outside the support. Throws Stopped to decline any other.
Rational exact_weight(Family family, std::span<const Value> parameters, Value target);

/// For two runs of positive weight with these numbers of density factors.
[[noreturn]] void refuse_densities(const Position& reading, std::int64_t one, std::int64_t other);

}  // namespace bayesat::program
