// The states that zeros rule out. If a table has only zeros for some state, once the states that are already
// ruled out are set aside, then no outcome with that state counts. Repeating this is generalised arc
// consistency. It carries a finding through deterministic tables, and often shrinks a plan many times over.
#pragma once

#include <span>

#include "bayesat/base/budget.hpp"
#include "bayesat/network/question.hpp"

namespace bayesat::certify {

struct RuledOut {
  Finding finding;
  Vertex table;  ///< Whose zeros show it.
};

/// For each vertex, the states that are still possible.
using Domains = std::vector<std::vector<State>>;

Domains all_states(const Network& network);

/// Takes from `domains` the states that the evidence rules out, and then those that the tables of `vertices`
/// do. Returns the latter, each of which may rest on those before it.
std::vector<RuledOut> propagate_zeros(const Network& network, std::span<const Vertex> vertices,
                                      const Evidence& evidence, Domains& domains, const Budget& budget);

/// The parents, and then the vertex.
std::vector<Vertex> family_of(const Network& network, Vertex vertex);

}  // namespace bayesat::certify
