// Two graphs are I-equivalent when they have the same d-separations. That is so exactly when they have the
// same skeleton and the same v-structures (Verma and Pearl, 1990).
#pragma once

#include "bayesat/independence/separation.hpp"

namespace bayesat::independence {

/// left -> middle <- right, where left and right are not adjacent.
struct VStructure {
  Vertex left;
  Vertex middle;
  Vertex right;

  bool operator==(const VStructure&) const = default;
};

std::vector<VStructure> v_structures(const Dag& graph);

/// What one graph has and the other lacks. Vertices are numbered as in the first graph.
struct Difference {
  bool in_first;  ///< Which graph has it.
  /// Two vertices: an edge, in either direction. Three: a v-structure, the skeletons being the same.
  Path feature;
  /// A d-separation that fails in the graph with the feature, and holds in the other.
  Triple witness;
};

/// Nothing if the graphs are I-equivalent. Vertices are matched by name; throws InputError if the names
/// differ.
std::optional<Difference> difference(const Dag& first, const Dag& second);

}  // namespace bayesat::independence
