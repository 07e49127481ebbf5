#include "bayesat/independence/valves.hpp"

#include <algorithm>
#include <array>

namespace bayesat::independence {
namespace {

constexpr std::size_t most_steps = 1'000'000;

/// For each vertex, a nearest given one among itself and its descendants.
using Observed = std::vector<std::optional<Vertex>>;

Observed nearest_given(const Dag& graph, const Vertices& given) {
  Observed nearest(graph.size());
  for (const Vertex vertex : given) nearest[index(vertex)] = vertex;
  for (const Vertex vertex : with_ancestors(graph, given)) {
    for (const Vertex parent : graph.parents(vertex)) {
      if (!nearest[index(parent)]) nearest[index(parent)] = nearest[index(vertex)];
    }
  }
  return nearest;
}

JudgedPath judged(const Dag& graph, const Path& path, const Observed& nearest) {
  JudgedPath result{path, {}};
  for (std::size_t i = 1; i + 1 < path.size(); ++i) {
    const Vertex vertex = path[i];
    const std::optional<Vertex> observed = nearest[index(vertex)];
    const bool enters_left = graph.has_edge(path[i - 1], vertex);
    const bool enters_right = graph.has_edge(path[i + 1], vertex);
    if (enters_left && enters_right) {
      result.valves.push_back({vertex, ValveKind::convergent, !observed, observed});
    } else {
      const ValveKind kind = enters_left || enters_right ? ValveKind::sequential : ValveKind::divergent;
      const bool given = observed == vertex;
      result.valves.push_back({vertex, kind, given, given ? observed : std::nullopt});
    }
  }
  return result;
}

/// The neighbour at a position among the parents and then the children.
std::optional<Vertex> neighbour(const Dag& graph, Vertex vertex, std::size_t position) {
  const auto parents = graph.parents(vertex);
  const auto children = graph.children(vertex);
  if (position < parents.size()) return parents[position];
  if (position - parents.size() < children.size()) return children[position - parents.size()];
  return std::nullopt;
}

}  // namespace

std::string_view name(ValveKind kind) {
  constexpr std::array names{"sequential", "divergent", "convergent"};
  return names[static_cast<std::size_t>(kind)];
}

bool JudgedPath::is_open() const {
  return std::ranges::none_of(valves, &Valve::closed);
}

bool ValveTest::all_blocked() const {
  return std::ranges::none_of(paths, &JudgedPath::is_open);
}

bool is_path(const Dag& graph, const Path& path) {
  Marks seen(graph);
  for (std::size_t i = 0; i < path.size(); ++i) {
    if (!seen.add(path[i]) || (i > 0 && !graph.adjacent(path[i - 1], path[i]))) return false;
  }
  return !path.empty();
}

JudgedPath judge_path(const Dag& graph, const Path& path, const Vertices& given) {
  return judged(graph, path, nearest_given(graph, given));
}

ValveTest valve_test(const Dag& graph, const Triple& triple, std::size_t most_paths) {
  check_disjoint(graph, triple);
  const Observed nearest = nearest_given(graph, triple.given);
  const Marks goal(graph, triple.y);
  Marks used(graph, triple.x);
  Marks started(graph);
  ValveTest test;
  std::size_t steps = 0;
  for (const Vertex start : triple.x) {
    if (!started.add(start)) continue;
    Path path{start};
    std::vector<std::size_t> tried{0};
    while (!path.empty() && test.complete) {
      const std::optional<Vertex> next = neighbour(graph, path.back(), tried.back()++);
      if (++steps > most_steps || (next && goal[*next] && test.paths.size() == most_paths)) {
        test.complete = false;
      } else if (!next) {
        if (path.size() > 1) used.remove(path.back());
        path.pop_back();
        tried.pop_back();
      } else if (goal[*next]) {
        path.push_back(*next);
        test.paths.push_back(judged(graph, path, nearest));
        steps += path.size();
        path.pop_back();
      } else if (used.add(*next)) {
        path.push_back(*next);
        tried.push_back(0);
      }
    }
  }
  std::ranges::stable_sort(test.paths, {}, [](const JudgedPath& found) { return found.path.size(); });
  return test;
}

}  // namespace bayesat::independence
