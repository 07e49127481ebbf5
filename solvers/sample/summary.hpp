// From the chains' tallies to one answer, with the doubts about it.
#pragma once

#include "bayesat/sample/sample.hpp"

namespace bayesat::sample {

/// With fewer, an answer is not to be trusted.
inline constexpr double fewest_effective_samples = 100;

/// Fills in all but the counts, which `sampled` already has. No tally is empty, and weights share one scale.
void summarise(std::span<Tally* const> tallies, bool are_chains, Sampled& sampled);

}  // namespace bayesat::sample
