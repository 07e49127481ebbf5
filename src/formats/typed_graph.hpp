// A graph as one writes it on a board: `A -> B <- C; C -> {D, E}`. It also reads dagitty's `dag { ... }`, and
// plain DOT. A name may stand in double quotes, and comments are as in DOT.
#pragma once

#include "bayesat/formats/input.hpp"
#include "bayesat/network/dag.hpp"

namespace bayesat {

inline constexpr std::size_t max_typed_edges = 50'000'000;

bool has_arrow(std::string_view text);

/// Whether the input is meant as a typed graph, rather than as a network or a DIMACS formula.
bool is_typed_graph(const Input& input);

/// Vertices are numbered as they first appear. Throws InputError, also for a cycle, which it names.
Dag read_typed_graph(const Input& input, const Budget& budget = Budget());

}  // namespace bayesat
