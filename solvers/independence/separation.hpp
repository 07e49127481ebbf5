// d-separation in linear time, by a breadth-first search over vertices and the direction they are entered in
// (Shachter's Bayes ball, 1998). A convergent valve lets the search pass when it is an ancestor of Z, rather
// than by a detour down to Z and back. Cutting a loop out of such a walk leaves it open, so the shortest one,
// which the search finds, is a simple path.
#pragma once

#include <optional>

#include "bayesat/network/dag.hpp"

namespace bayesat::independence {

/// The arguments of dsep(X, Z, Y) or I(X, Z, Y), with the condition in the middle. The sets are disjoint.
struct Triple {
  Vertices x;
  Vertices given;
  Vertices y;
};

/// Distinct vertices, each adjacent to the next.
using Path = Vertices;

/// Throws InputError, naming a vertex that is in two of the sets.
void check_disjoint(const Dag& graph, const Triple& triple);

/// A shortest path from X to Y without a closed valve.
std::optional<Path> open_path(const Dag& graph, const Triple& triple);

inline bool separated(const Dag& graph, const Triple& triple) {
  return !open_path(graph, triple);
}

}  // namespace bayesat::independence
