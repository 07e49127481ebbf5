// The Markov blanket: given it, a vertex is d-separated from all the rest. It leaves the vertex itself out.
#pragma once

#include "bayesat/network/dag.hpp"

namespace bayesat::independence {

/// Three disjoint sets, each in ascending order.
struct Blanket {
  Vertices parents;
  Vertices children;
  Vertices other_parents;  ///< Of the children, unless they are parents or children themselves.

  /// In ascending order.
  Vertices members() const;
};

Blanket blanket(const Dag& graph, Vertex vertex);

}  // namespace bayesat::independence
