// From the chains' tallies to one answer, with the doubts that the samples themselves raise.
#pragma once

#include "bayesat/sample/options.hpp"
#include "bayesat/sample/tally.hpp"

namespace bayesat::sample {

/// With fewer, an answer is not to be trusted.
inline constexpr double fewest_effective_samples = 100;

/// What never came up in n samples has a probability below about 3/n, which is two such errors.
inline double error_of_unseen(double effective_samples) {
  return 1.5 / effective_samples;
}

/// Fills in all but the sampler and the counts, which `sampled` already has. No tally is empty, and weights
/// share one scale.
void summarise(std::span<Tally* const> tallies, Sampled& sampled);

}  // namespace bayesat::sample
