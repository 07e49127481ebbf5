// The attributes in square brackets that change what a graph means. The others only change how it looks.
#pragma once

#include <optional>

#include "bayesat/formats/graphs/graph_tokens.hpp"

namespace bayesat {

struct GraphAttribute {
  std::string_view name;
  std::optional<std::string_view> value;
};

enum class VertexRole { latent, selected, adjusted };

/// As dagitty and DoWhy spell them. Throws InputError for a misspelt role, or one with an unclear value.
std::optional<VertexRole> role_of(const GraphAttribute& attribute, const Input& input);

/// An edge means what Graphviz draws for it.
struct EdgeStyle {
  bool at_head = true;  ///< Where `dir` asks for an arrowhead.
  bool at_tail = false;
  std::string_view head_shape = "normal";
  std::string_view tail_shape = "normal";
  bool invisible = false;  ///< Such an edge only steers the layout.

  void apply(const GraphAttribute& attribute, const Input& input);
};

}  // namespace bayesat
