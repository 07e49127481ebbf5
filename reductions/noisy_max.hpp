// A noisy-MAX vertex as a chain of small ones, so that an encoding needs no case of its own for it.
#pragma once

#include <optional>

#include "bayesat/network/network.hpp"

namespace bayesat::reductions {

/// The network with a new vertex for each cause's proposal, and a chain that keeps the strongest. The old
/// vertices keep their places and their joint distribution. Nothing, if no rule is a noisy-MAX.
std::optional<Network> expand_noisy_max(const Network& network);

}  // namespace bayesat::reductions
