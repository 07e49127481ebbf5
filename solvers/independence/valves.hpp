// d-separation by its definition: every path between X and Y has a closed valve.
#pragma once

#include <string_view>

#include "bayesat/independence/separation.hpp"

namespace bayesat::independence {

enum class ValveKind { sequential, divergent, convergent };

std::string_view name(ValveKind kind);

/// An inner vertex of a path.
struct Valve {
  Vertex vertex;
  ValveKind kind;
  bool closed;
  /// The given vertex that decides it: itself, or for a convergent valve a nearest given descendant.
  std::optional<Vertex> observed;
};

struct JudgedPath {
  Path path;
  std::vector<Valve> valves;  ///< Of path[1], path[2], ...

  bool is_open() const;
};

bool is_path(const Dag& graph, const Path& path);

/// `path` must be one.
JudgedPath judge_path(const Dag& graph, const Path& path, const Vertices& given);

struct ValveTest {
  /// The shortest first. A path through a further vertex of X or Y holds one of these, and is left out.
  std::vector<JudgedPath> paths;
  /// False if there are too many paths to list. Then `paths` proves no separation.
  bool complete = true;

  bool all_blocked() const;
};

/// A graph can have exponentially many paths, so this gives up past `most_paths`, or a million steps.
ValveTest valve_test(const Dag& graph, const Triple& triple, std::size_t most_paths = 10'000);

}  // namespace bayesat::independence
