#include "bayesat/questions/cooper.hpp"

#include <algorithm>

#include "bayesat/plan/order.hpp"

namespace bayesat::questions {
namespace {

/// A wider clause would decide the whole order, though as a chain of ORs it can follow any order cheaply.
constexpr std::size_t widest_edge = 24;

void add_edge(plan::Hypergraph& graph, std::vector<std::uint32_t>& edge, std::span<const Literal> literals) {
  for (const Literal literal : literals) edge.push_back(index(literal.variable()));
  std::ranges::sort(edge);
  edge.erase(std::unique(edge.begin(), edge.end()), edge.end());
  if (edge.size() <= widest_edge) graph.edges.add(edge);
  edge.clear();
}

}  // namespace

reductions::EliminationForest elimination_forest(const Formula& formula, const Vocabulary* vocabulary,
                                                 const Budget& budget) {
  plan::Hypergraph graph{std::vector<std::uint32_t>(formula.variables, 2), {}};
  std::vector<std::uint32_t> edge;
  for (const Clause clause : formula.clauses) add_edge(graph, edge, clause);
  if (vocabulary != nullptr) {
    auto output = static_cast<std::uint32_t>(formula.variables - vocabulary->gates.size());
    for (const auto gate : vocabulary->gates) {
      edge.push_back(output++);
      add_edge(graph, edge, gate);
    }
  }
  plan::Order order = plan::find_order(graph, {}, budget);
  return {std::move(order.sequence), std::move(order.parent)};
}

reductions::CooperNetwork cooper_network(const Formula& formula, reductions::CooperOptions options,
                                         const Budget& budget) {
  if (options.shape == reductions::Shape::ordered && options.forest.sequence.empty()) {
    options.forest = elimination_forest(formula, options.vocabulary, budget);
  }
  return reductions::cooper_network(formula, options);
}

}  // namespace bayesat::questions
