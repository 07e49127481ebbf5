// A graph as one writes it on a board: `A -> B <- C; C -> {D, E}`. It also reads dagitty's `dag { ... }`, and
// DOT. docs/independence.md is its reference.
#pragma once

#include "bayesat/formats/input.hpp"
#include "bayesat/network/dag.hpp"

namespace bayesat {

inline constexpr std::size_t max_typed_edges = 50'000'000;
/// Of braces.
inline constexpr std::size_t max_graph_depth = 200;

/// Each list is in ascending order.
struct TypedGraph {
  Dag graph;
  Vertices latent;    ///< Never observed.
  Vertices selected;  ///< Always given.
  Vertices adjusted;  ///< Given in the analysis that dagitty last showed.
  /// A latent parent of both ends for each `<->`. These are the last vertices, and the reader names them.
  Vertices common_causes;
};

bool has_arrow(std::string_view text);

/// Whether the input is meant as a typed graph, rather than as a network or a DIMACS formula.
bool is_typed_graph(const Input& input);

/// Vertices are numbered as they first appear. Throws InputError, also for a cycle, which it names.
TypedGraph read_typed_graph(const Input& input, const Budget& budget = Budget());

}  // namespace bayesat
