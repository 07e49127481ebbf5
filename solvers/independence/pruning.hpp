// The pruning test (Darwiche, 2009): delete the leaves outside X, Y and Z while there are any, then the edges
// that leave Z. X and Y are d-separated exactly when no undirected path joins them in what is left.
#pragma once

#include "bayesat/independence/separation.hpp"

namespace bayesat::independence {

struct PruningTest {
  /// Round by round: deleting one round's leaves makes the next round's.
  std::vector<Vertices> deleted_leaves;
  /// Those that leave Z and were not deleted with a leaf.
  std::vector<Edge> deleted_edges;
  std::vector<Edge> remaining_edges;
  /// A shortest one from X to Y along the remaining edges. It need not be open in the whole graph.
  std::optional<Path> connection;

  bool separated() const { return !connection; }
};

PruningTest pruning_test(const Dag& graph, const Triple& triple);

}  // namespace bayesat::independence
