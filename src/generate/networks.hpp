// Families of networks, with tables of short decimals. Each is a function of its arguments and the
// generator's state, on every platform. Arguments that describe no network, or one past max_entries, throw
// InputError.
#pragma once

#include "bayesat/base/random.hpp"
#include "bayesat/network/question.hpp"

namespace bayesat::generate {

inline constexpr std::size_t max_entries = 100'000'000;

struct Tables {
  std::uint32_t states = 2;
  /// The expected share of entries that are zero. Every row keeps one that is not.
  Rational zeros = 0;
};

struct GeneratedNetwork {
  Network network;
  /// A state for each leaf, taken from one outcome: it is possible, and leaves no vertex barren.
  Findings evidence;
};

/// Each vertex's parents are a clique of a growing k-tree, so the moral graph has treewidth `width` exactly.
GeneratedNetwork random_network(Random& random, std::uint32_t vertices, std::uint32_t width,
                                const Tables& tables);

/// Each vertex depends on the one above it and the one to its left. The treewidth is the shorter side.
GeneratedNetwork grid_network(Random& random, std::uint32_t width, std::uint32_t length,
                              const Tables& tables);

}  // namespace bayesat::generate
