#include "bayesat/independence/equivalence.hpp"

#include <fmt/core.h>

#include <cassert>
#include <unordered_map>

#include "bayesat/base/suggest.hpp"
#include "bayesat/independence/separators.hpp"

namespace bayesat::independence {
namespace {

[[noreturn]] void refuse_unmatched(const std::string& name, std::string_view which, const Dag& other) {
  throw InputError(fmt::format("the graphs need the same vertices, but only the {} has '{}'{}", which, name,
                               suggestion(name, other.names())));
}

/// The second graph, with the first one's numbering.
Dag renumbered(const Dag& first, const Dag& second) {
  std::unordered_map<std::string_view, Vertex> in_first(first.size());
  for (const Vertex vertex : first.vertices()) in_first.emplace(first.name(vertex), vertex);
  Vertices numbers;
  for (const std::string& name : second.names()) {
    const auto place = in_first.find(name);
    if (place == in_first.end()) refuse_unmatched(name, "second", first);
    numbers.push_back(place->second);
  }
  const Marks matched(first, numbers);
  for (const Vertex vertex : first.vertices()) {
    if (!matched[vertex]) refuse_unmatched(first.name(vertex), "first", second);
  }
  std::vector<Edge> edges = second.edges();
  for (Edge& edge : edges) edge = {numbers[index(edge.from)], numbers[index(edge.to)]};
  return {first.names(), edges};
}

std::optional<Path> extra_edge(const Dag& graph, const Dag& other) {
  for (const Edge& edge : graph.edges()) {
    if (!other.adjacent(edge.from, edge.to)) return Path{edge.from, edge.to};
  }
  return std::nullopt;
}

/// With equal skeletons, only an edge that the other graph reverses can be part of one.
std::optional<Path> extra_v_structure(const Dag& graph, const Dag& other) {
  for (const Edge& edge : graph.edges()) {
    if (other.has_edge(edge.from, edge.to)) continue;
    for (const Vertex right : graph.parents(edge.to)) {
      if (right != edge.from && !graph.adjacent(edge.from, right)) return Path{edge.from, edge.to, right};
    }
  }
  return std::nullopt;
}

}  // namespace

std::vector<VStructure> v_structures(const Dag& graph) {
  std::vector<VStructure> found;
  for (const Vertex middle : graph.vertices()) {
    const auto parents = graph.parents(middle);
    for (std::size_t i = 0; i < parents.size(); ++i) {
      for (const Vertex right : parents.subspan(i + 1)) {
        if (!graph.adjacent(parents[i], right)) found.push_back({parents[i], middle, right});
      }
    }
  }
  return found;
}

std::optional<Difference> difference(const Dag& first, const Dag& second) {
  const Dag aligned = renumbered(first, second);
  for (const auto find : {extra_edge, extra_v_structure}) {
    for (const bool in_first : {true, false}) {
      const Dag& other = in_first ? aligned : first;
      const std::optional<Path> feature = find(in_first ? first : aligned, other);
      if (!feature) continue;
      // The ends are not adjacent in the other graph, and a separator there holds the middle, if there is
      // one.
      const Vertices x{feature->front()};
      const Vertices y{feature->back()};
      const Triple witness{x, minimal_separator(other, x, y).value(), y};
      assert(separated(other, witness) && !separated(in_first ? first : aligned, witness));
      return Difference{in_first, *feature, witness};
    }
  }
  return std::nullopt;
}

}  // namespace bayesat::independence
