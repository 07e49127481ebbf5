// A formula as the planner sees it: an edge for each clause.
#pragma once

#include <cstddef>
#include <limits>

#include "bayesat/formula/circuit.hpp"
#include "bayesat/plan/order.hpp"

namespace bayesat::plan {

/// Leaves out edges of more than `widest` variables. Each gate of the vocabulary is an edge too.
Hypergraph hypergraph_of(const Formula& formula, const Vocabulary* vocabulary = nullptr,
                         std::size_t widest = std::numeric_limits<std::size_t>::max());

}  // namespace bayesat::plan
