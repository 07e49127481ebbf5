// Parent divorcing. A gate or noisy-MAX with too many parents for one table becomes a chain: each link takes
// the link before it and a few more parents. Both rules are associative, so the other vertices keep their
// distribution.
#pragma once

#include "bayesat/network/network.hpp"

namespace bayesat::writing {

bool is_too_wide(const Network& network, const Node& node);

/// Makes the vertex the last link of a chain. The others are added to the network, without names.
void divorce(Network& network, Vertex vertex);

}  // namespace bayesat::writing
