#include "bayesat/search/decomposition.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "bayesat/plan/order.hpp"
#include "bayesat/search/tune.hpp"

namespace bayesat::search {
namespace {

constexpr double seconds_per_step = 2e-9;
/// A decision costs about as much again for each so many variables of its component.
constexpr double variables_per_decision = 200;

plan::Hypergraph hypergraph_of(const Formula& formula) {
  plan::Hypergraph graph{std::vector<std::uint32_t>(formula.variables, 2)};
  std::vector<std::uint32_t> edge;
  for (const Clause clause : formula.clauses) {
    edge.clear();
    for (const Literal literal : clause) edge.push_back(index(literal.variable()));
    graph.edges.add(edge);
  }
  return graph;
}

std::vector<std::uint32_t> subtree_sizes(const plan::Order& order) {
  std::vector<std::uint32_t> sizes(order.sequence.size(), 1);
  for (const std::uint32_t variable : order.sequence) {
    if (order.parent[variable] != plan::no_parent) sizes[order.parent[variable]] += sizes[variable];
  }
  return sizes;
}

double log2_cost(const plan::Order& order) {
  const std::vector<std::uint32_t> sizes = subtree_sizes(order);
  double sum = 0;
  for (const std::uint32_t variable : order.sequence) {
    const double contexts = std::exp2(static_cast<double>(order.bag_size[variable]) - order.width);
    sum += contexts * (1 + sizes[variable] / variables_per_decision);
  }
  return order.width + std::log2(sum);
}

/// The narrowest order, unless it is so deep that a wider and shallower one costs less.
plan::Order best_order(const Formula& formula, std::uint64_t steps, std::uint64_t seed,
                       const Budget& budget) {
  const plan::Hypergraph graph = hypergraph_of(formula);
  const plan::Effort effort{static_cast<double>(steps) * seconds_per_step, TUNE(per_entry, 2e-8), seed};
  plan::Order narrow = plan::find_order(graph, effort, budget);
  if (log2_cost(narrow) < narrow.log2_work + 3) return narrow;
  plan::Order shallow = plan::find_shallow_order(graph, budget);
  return log2_cost(shallow) < log2_cost(narrow) ? std::move(shallow) : std::move(narrow);
}

/// For each variable, its position in a postorder of the forest in which the largest child comes last.
std::vector<std::uint32_t> postorder(const plan::Order& order) {
  const std::vector<std::uint32_t> sizes = subtree_sizes(order);
  std::vector<std::uint32_t> largest_first = order.sequence;
  std::ranges::stable_sort(largest_first, std::greater(),
                           [&](std::uint32_t variable) { return sizes[variable]; });
  std::vector<std::uint32_t> positions(sizes.size());
  std::vector<std::uint32_t> room_ends(sizes.size());
  auto root_room_end = static_cast<std::uint32_t>(sizes.size());
  for (const std::uint32_t variable : largest_first) {
    const std::uint32_t parent = order.parent[variable];
    std::uint32_t& end = parent == plan::no_parent ? root_room_end : room_ends[parent];
    positions[variable] = room_ends[variable] = end - 1;
    end -= sizes[variable];
  }
  return positions;
}

/// For each variable, the depth of its bag. A child whose bag holds all of its parent's shares that bag.
std::vector<std::uint32_t> bag_depths(const plan::Order& order) {
  std::vector<std::uint32_t> depths(order.sequence.size());
  std::vector<bool> continued(depths.size());
  for (const std::uint32_t variable : order.sequence | std::views::reverse) {
    const std::uint32_t parent = order.parent[variable];
    if (parent == plan::no_parent) continue;
    const bool shares = order.bag_size[variable] > order.bag_size[parent] && !continued[parent];
    if (shares) continued[parent] = true;
    depths[variable] = depths[parent] + (shares ? 0 : 1);
  }
  return depths;
}

}  // namespace

Decomposition decompose(const Formula& formula, std::uint64_t steps, std::uint64_t seed,
                        const Budget& budget) {
  const plan::Order order = best_order(formula, steps, seed, budget);
  const std::vector<std::uint32_t> positions = postorder(order);
  const std::vector<std::uint32_t> depths = bag_depths(order);
  const double deepest = std::max(1U, std::ranges::max(depths));
  const double narrowness = formula.variables / std::max(1.0, static_cast<double>(order.width));
  const double weight =
      std::min(TUNE(td_max, 1000.0),
               TUNE(td, 100.0) * std::exp(std::min(narrowness, 30.0)) / formula.variables / deepest);

  Decomposition result{std::vector<Variable>(formula.variables), std::vector<float>(formula.variables),
                       order.width, log2_cost(order)};
  for (std::uint32_t variable = 0; variable < formula.variables; ++variable) {
    result.order[positions[variable]] = Variable{variable};
    result.bonus[positions[variable]] = static_cast<float>(-weight * depths[variable]);
  }
  return result;
}

}  // namespace bayesat::search
