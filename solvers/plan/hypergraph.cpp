#include "bayesat/plan/hypergraph.hpp"

#include <algorithm>

namespace bayesat::plan {

Hypergraph hypergraph_of(const Formula& formula, const Vocabulary* vocabulary, std::size_t widest) {
  Hypergraph graph{std::vector<std::uint32_t>(formula.variables, 2), {}};
  std::vector<std::uint32_t> edge;
  const auto finish_edge = [&](std::span<const Literal> literals) {
    for (const Literal literal : literals) edge.push_back(index(literal.variable()));
    std::ranges::sort(edge);
    edge.erase(std::unique(edge.begin(), edge.end()), edge.end());
    if (edge.size() <= widest) graph.edges.add(edge);
    edge.clear();
  };
  for (const Clause clause : formula.clauses) finish_edge(clause);
  if (vocabulary == nullptr) return graph;
  auto output = static_cast<std::uint32_t>(formula.variables - vocabulary->gates.size());
  for (const auto gate : vocabulary->gates) {
    edge.push_back(output++);
    finish_edge(gate);
  }
  return graph;
}

}  // namespace bayesat::plan
