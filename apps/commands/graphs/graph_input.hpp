// How commands read a graph, and sets of its vertices. Where only the graph matters, an operand is a
// network's file, a typed graph's file, or the typed graph itself.
#pragma once

#include "bayesat/commands/call.hpp"
#include "bayesat/formats/network_file.hpp"
#include "bayesat/formats/typed_graph.hpp"
#include "bayesat/independence/separation.hpp"

namespace bayesat::commands {

inline constexpr Option x_option{"x", "A,B", "The first set, X", 0, true};
inline constexpr Option y_option{"y", "C,D", "The second set, Y", 0, true};
inline constexpr Option given_option{"given", "E,F", "The condition, Z (default: none)", 0, true};

/// An undirected model's potentials are selected vertices: given these, d-separation is its separation.
struct GraphFile : TypedGraph {
  bool undirected = false;

  explicit GraphFile(TypedGraph typed) : TypedGraph(std::move(typed)) {}
  explicit GraphFile(const NetworkFile& file);
};

/// The operand itself if it holds an arrow or a semicolon and names no file, and else that file.
Source operand_input(Call& call, std::size_t position = 0);

/// The graph lives as long as the call.
const GraphFile& load_graph(Call& call, std::size_t position = 0);

Vertex vertex_named(const Dag& graph, std::string_view name);
/// Without repeats, in the order typed.
Vertices read_vertices(const Arguments& arguments, std::string_view option, const Dag& graph);
independence::Triple read_triple(const Arguments& arguments, const Dag& graph);
/// Adds the selected vertices to the given ones.
independence::Triple with_always_given(independence::Triple triple, const GraphFile& file);

/// All the names, or "none".
std::string names_text(const Dag& graph, const Vertices& vertices);

}  // namespace bayesat::commands
