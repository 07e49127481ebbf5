#include "bayesat/network/dag.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace bayesat {
namespace {

/// The reversed lists, sorted and without repeats.
Lists<Vertex> transposed(const Lists<Vertex>& lists) {
  std::vector<std::uint32_t> last;
  return Lists<Vertex>::grouped(lists.size(), [&](auto put) {
    last.assign(lists.size(), 0);
    for (std::uint32_t i = 0; i < lists.size(); ++i) {
      for (const Vertex other : lists[i]) {
        if (std::exchange(last[index(other)], i + 1) != i + 1) put(index(other), Vertex{i});
      }
    }
  });
}

Dag graph_of(const Network& network) {
  std::vector<std::string> names;
  std::vector<Edge> edges;
  names.reserve(network.size());
  for (const Vertex child : all_vertices(network)) {
    names.push_back(network[child].name);
    for (const Vertex parent : network[child].parents) edges.push_back({parent, child});
  }
  return {std::move(names), edges};
}

template <class Neighbours>
Vertices reached(const Dag& graph, std::span<const Vertex> from, Neighbours neighbours) {
  Marks seen(graph);
  Vertices found;
  const auto add = [&](std::span<const Vertex> vertices) {
    for (const Vertex vertex : vertices) {
      if (seen.add(vertex)) found.push_back(vertex);
    }
  };
  add(from);
  for (std::size_t next = 0; next < found.size();) add(neighbours(found[next++]));
  return found;
}

}  // namespace

Dag::Dag(std::vector<std::string> names, std::span<const Edge> edges) : names_(std::move(names)) {
  assert(
      std::ranges::all_of(edges, [&](Edge it) { return index(it.from) < size() && index(it.to) < size(); }));
  children_ = transposed(Lists<Vertex>::grouped(size(), [&](auto put) {
    for (const Edge& edge : edges) put(index(edge.to), edge.from);
  }));
  parents_ = transposed(children_);
}

Dag::Dag(const Network& network) : Dag(graph_of(network)) {}

bool Dag::has_edge(Vertex from, Vertex to) const {
  return std::ranges::binary_search(parents(to), from);
}

Vertices Dag::vertices() const {
  Vertices all(size());
  for (std::uint32_t i = 0; i < size(); ++i) all[i] = Vertex{i};
  return all;
}

std::vector<Edge> Dag::edges() const {
  std::vector<Edge> all;
  all.reserve(edge_count());
  for (const Vertex parent : vertices()) {
    for (const Vertex child : children(parent)) all.push_back({parent, child});
  }
  return all;
}

Vertices with_ancestors(const Dag& graph, std::span<const Vertex> from) {
  return reached(graph, from, [&](Vertex vertex) { return graph.parents(vertex); });
}

Vertices with_descendants(const Dag& graph, std::span<const Vertex> from) {
  return reached(graph, from, [&](Vertex vertex) { return graph.children(vertex); });
}

Vertices parents_first(const Dag& graph) {
  Vertices order;
  std::vector<std::size_t> waiting(graph.size());
  for (const Vertex vertex : graph.vertices()) {
    waiting[index(vertex)] = graph.parents(vertex).size();
    if (waiting[index(vertex)] == 0) order.push_back(vertex);
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const Vertex child : graph.children(order[next])) {
      if (--waiting[index(child)] == 0) order.push_back(child);
    }
  }
  return order;
}

}  // namespace bayesat
