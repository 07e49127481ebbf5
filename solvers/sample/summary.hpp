// From the chains' tallies to one answer, with the doubts about it.
#pragma once

#include "bayesat/sample/sample.hpp"

namespace bayesat::sample {

/// Fills in all but the counts, which `sampled` already has. No tally is empty, and weights share one scale.
void summarise(std::span<Tally* const> tallies, bool are_chains, Sampled& sampled);

}  // namespace bayesat::sample
