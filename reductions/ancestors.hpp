// The part of a network that evidence depends on. Every other vertex is barren: it sums out to 1.
#pragma once

#include "bayesat/network/question.hpp"

namespace bayesat::reductions {

/// For each vertex, how many findings, likelihoods and children that are not barren depend on it.
std::vector<std::uint32_t> count_uses(const Network& network, const Evidence& evidence);

/// Moves on to the next row of a node's table, the last parent fastest. False after the last row.
bool next_row(const Network& network, const Node& node, std::vector<State>& parent_states);

}  // namespace bayesat::reductions
