// What the families share.
#pragma once

#include <string>
#include <vector>

#include "bayesat/base/random.hpp"
#include "bayesat/number/exact.hpp"

namespace bayesat::generate {

/// Throws InputError with `complaint` unless the condition holds.
void require(bool condition, const std::string& complaint);

/// Exactly uniform in [0, bound).
Integer random_below(Random& random, const Integer& bound);

/// `count` distinct numbers below `bound`, in increasing order; each such set is equally likely.
std::vector<std::uint64_t> random_subset(Random& random, std::uint64_t count, std::uint64_t bound);

}  // namespace bayesat::generate
