// A network's graph without its numbers, for the questions that the graph alone answers.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "bayesat/base/lists.hpp"
#include "bayesat/network/network.hpp"

namespace bayesat {

using Vertices = std::vector<Vertex>;

struct Edge {
  Vertex from;
  Vertex to;

  auto operator<=>(const Edge&) const = default;
};

/// Whoever builds one keeps it acyclic and its names distinct. Every list of vertices is in ascending order.
class Dag {
 public:
  Dag() = default;
  /// An edge may be repeated.
  Dag(std::vector<std::string> names, std::span<const Edge> edges);
  explicit Dag(const Network& network);

  std::uint32_t size() const { return static_cast<std::uint32_t>(names_.size()); }
  std::size_t edge_count() const { return parents_.items().size(); }
  const std::vector<std::string>& names() const { return names_; }
  const std::string& name(Vertex vertex) const { return names_[index(vertex)]; }
  std::span<const Vertex> parents(Vertex vertex) const { return parents_[index(vertex)]; }
  std::span<const Vertex> children(Vertex vertex) const { return children_[index(vertex)]; }

  bool has_edge(Vertex from, Vertex to) const;
  bool adjacent(Vertex a, Vertex b) const { return has_edge(a, b) || has_edge(b, a); }
  Vertices vertices() const;
  std::vector<Edge> edges() const;

 private:
  std::vector<std::string> names_;
  Lists<Vertex> parents_;
  Lists<Vertex> children_;
};

/// A set of a graph's vertices.
class Marks {
 public:
  explicit Marks(const Dag& graph, std::span<const Vertex> members = {}) : marks_(graph.size()) {
    for (const Vertex member : members) add(member);
  }

  bool operator[](Vertex vertex) const { return marks_[index(vertex)]; }
  /// Whether it was new.
  bool add(Vertex vertex) {
    if (marks_[index(vertex)]) return false;
    marks_[index(vertex)] = true;
    return true;
  }
  void remove(Vertex vertex) { marks_[index(vertex)] = false; }

 private:
  std::vector<bool> marks_;
};

/// `from` and its ancestors, the nearest first.
Vertices with_ancestors(const Dag& graph, std::span<const Vertex> from);
/// `from` and its descendants, the nearest first.
Vertices with_descendants(const Dag& graph, std::span<const Vertex> from);

/// Parents before children. The vertices on a cycle, or below one, are left out.
Vertices parents_first(const Dag& graph);

}  // namespace bayesat
