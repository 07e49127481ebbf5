#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "bayesat/network/rule.hpp"

namespace bayesat {

/// A position in a network's list of nodes.
enum class Vertex : std::uint32_t {};

/// State names and rules are shared: a reduced network has millions of vertices and a handful of either.
using SharedStates = std::shared_ptr<const std::vector<std::string>>;
using SharedRule = std::shared_ptr<const Rule>;

SharedStates share(std::vector<std::string> states);
SharedRule share(Rule rule);
/// "false" and "true".
const SharedStates& boolean_states();

struct Node {
  std::string name;
  SharedStates states;
  std::vector<Vertex> parents;  ///< Distinct.
  SharedRule rule;

  std::uint32_t state_count() const { return static_cast<std::uint32_t>(states->size()); }
};

/// A Bayesian network. Whoever builds one keeps it acyclic, its names distinct, and each rule the size that
/// its parents call for. Nodes stand in the order they were declared, so a parent may follow its child.
struct Network {
  std::string name;
  std::vector<Node> nodes;

  Vertex add(Node node);
  std::uint32_t size() const { return static_cast<std::uint32_t>(nodes.size()); }
  const Node& operator[](Vertex vertex) const { return nodes[index(vertex)]; }

  /// Pr(vertex = state given its parents' states), by the plain definition of its rule.
  Rational probability(Vertex vertex, State state, std::span<const State> parent_states) const;
};

std::vector<Vertex> all_vertices(const Network& network);

/// The vertices, parents before children. Those on a cycle, or below one, are left out.
std::vector<Vertex> parents_first(const Network& network);

}  // namespace bayesat
