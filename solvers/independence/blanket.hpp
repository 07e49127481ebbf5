// The Markov blanket: given it, a vertex is d-separated from all the rest. It leaves the vertex itself out.
// It is the vertex's neighbours in the moral graph, which joins each vertex and its parents to one another. A
// hidden neighbour cannot be given, so its own neighbours take its place.
#pragma once

#include "bayesat/network/dag.hpp"

namespace bayesat::independence {

/// Disjoint sets, each in ascending order.
struct Blanket {
  Vertices parents;
  Vertices children;
  Vertices other_parents;   ///< Of the children, unless they are parents or children themselves.
  Vertices through_hidden;  ///< The rest: those that only hidden vertices tie to it.

  /// In ascending order.
  Vertices members() const;
};

/// The blanket among the vertices that are neither `hidden` nor `given` anyway.
Blanket blanket(const Dag& graph, Vertex vertex, const Vertices& hidden = {}, const Vertices& given = {});

}  // namespace bayesat::independence
