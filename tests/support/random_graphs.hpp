#pragma once

#include <array>

#include "bayesat/base/random.hpp"
#include "bayesat/network/dag.hpp"

namespace bayesat::testing {

/// Named V0, V1, ..., in no topological order. Each pair is an edge with probability `percent` / 100.
Dag random_dag(Random& random, std::uint32_t vertices, std::uint32_t percent);

/// Three disjoint sets of the first `vertices`, which are two or more. Only the second may be empty.
std::array<Vertices, 3> random_sets(Random& random, std::uint32_t vertices);

}  // namespace bayesat::testing
