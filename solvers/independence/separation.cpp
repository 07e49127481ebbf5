#include "bayesat/independence/separation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bayesat/base/error.hpp"

namespace bayesat::independence {

void check_disjoint(const Dag& graph, const Triple& triple) {
  const auto check = [&](const Vertices& first, const Vertices& second, std::string_view sets) {
    const Marks in_first(graph, first);
    for (const Vertex vertex : second) {
      if (!in_first[vertex]) continue;
      throw InputError(
          fmt::format("'{}' is in both {}; the three sets may not overlap", graph.name(vertex), sets));
    }
  };
  check(triple.x, triple.y, "X and Y");
  check(triple.x, triple.given, "X and the given set");
  check(triple.y, triple.given, "Y and the given set");
}

std::optional<Path> open_path(const Dag& graph, const Triple& triple) {
  check_disjoint(graph, triple);
  const Marks given(graph, triple.given);
  const Marks goal(graph, triple.y);
  const Marks above_given(graph, with_ancestors(graph, triple.given));

  struct Visit {
    Vertex vertex;
    bool from_parent;
    std::uint32_t previous;  ///< A position in the queue; its own at the start of a path.
  };
  std::vector<Visit> queue;
  Marks seen[2] = {Marks(graph), Marks(graph, triple.x)};
  for (const Vertex start : triple.x) {
    if (seen[0].add(start)) queue.push_back({start, false, static_cast<std::uint32_t>(queue.size())});
  }
  for (std::uint32_t at = 0; at < queue.size(); ++at) {
    const Visit visit = queue[at];
    if (goal[visit.vertex]) {
      Path path{visit.vertex};
      for (; queue[at].previous != at; at = queue[at].previous)
        path.push_back(queue[queue[at].previous].vertex);
      std::ranges::reverse(path);
      return path;
    }
    const auto enter = [&](std::span<const Vertex> vertices, bool from_parent) {
      for (const Vertex vertex : vertices) {
        if (seen[from_parent ? 1 : 0].add(vertex)) queue.push_back({vertex, from_parent, at});
      }
    };
    if (!given[visit.vertex]) enter(graph.children(visit.vertex), true);
    if (visit.from_parent ? above_given[visit.vertex] : !given[visit.vertex])
      enter(graph.parents(visit.vertex), false);
  }
  return std::nullopt;
}

}  // namespace bayesat::independence
