#include "bayesat/questions/info.hpp"

#include <algorithm>
#include <utility>

#include "bayesat/eliminate/eliminate.hpp"
#include "bayesat/formula/validate.hpp"
#include "bayesat/network/validate.hpp"
#include "bayesat/plan/hypergraph.hpp"

namespace bayesat::questions {
namespace {

/// Enough to try many orders on a published model, and short enough for a command that only describes.
constexpr double planning_seconds = 0.3;

/// Each vertex with its parents, sorted.
Lists<std::uint32_t> families_of(const Network& network) {
  Lists<std::uint32_t> families;
  std::vector<std::uint32_t> family;
  for (std::uint32_t vertex = 0; vertex < network.size(); ++vertex) {
    family = {vertex};
    for (const Vertex parent : network.nodes[vertex].parents) family.push_back(index(parent));
    std::ranges::sort(family);
    families.add(family);
  }
  return families;
}

/// A blanket is the union of the vertex's families, less the vertex. Its largest family is searched rather
/// than walked, or one gate with many inputs would take quadratic time.
std::size_t total_blanket_size(const Network& network, const Budget& budget) {
  const Lists<std::uint32_t> families = families_of(network);
  const auto memberships = Lists<std::uint32_t>::grouped(network.size(), [&](auto put) {
    for (std::uint32_t family = 0; family < families.size(); ++family) {
      for (const std::uint32_t member : families[family]) put(member, family);
    }
  });
  std::vector<std::uint32_t> last_met_by(network.size(), network.size());
  std::size_t total = 0;
  Pacer pacer(budget);
  for (std::uint32_t vertex = 0; vertex < network.size(); ++vertex) {
    const std::uint32_t largest = std::ranges::max(
        memberships[vertex], {}, [&](std::uint32_t family) { return families[family].size(); });
    total += families[largest].size() - 1;
    for (const std::uint32_t family : memberships[vertex]) {
      if (family == largest) continue;
      pacer.spend(families[family].size());
      for (const std::uint32_t member : families[family]) {
        const bool is_new = std::exchange(last_met_by[member], vertex) != vertex;
        if (is_new && !std::ranges::binary_search(families[largest], member)) ++total;
      }
    }
  }
  return total;
}

}  // namespace

FormulaSizes sizes(const Formula& formula) {
  validate(formula);
  FormulaSizes result{.variables = formula.variables,
                      .clauses = formula.clauses.size(),
                      .literals = formula.clauses.items().size()};
  std::vector<bool> used(formula.variables);
  for (const Literal literal : formula.clauses.items()) used[index(literal.variable())] = true;
  result.unused_variables = std::count(used.begin(), used.end(), false);
  for (const Clause clause : formula.clauses)
    result.longest_clause = std::max(result.longest_clause, clause.size());
  return result;
}

NetworkSizes sizes(const Network& network, const Budget& budget) {
  validate(network);
  NetworkSizes result{.vertices = network.size()};
  for (const Node& node : network.nodes) {
    result.edges += node.parents.size();
    result.most_parents = std::max(result.most_parents, node.parents.size());
    result.most_states = std::max<std::size_t>(result.most_states, node.state_count());
  }
  if (network.size() > 0) result.average_blanket = ratio(total_blanket_size(network, budget), network.size());
  return result;
}

PlanCost best_plan(const Formula& formula, const Budget& budget) {
  validate(formula);
  const plan::Order order =
      plan::find_order(plan::hypergraph_of(formula), {.seconds = planning_seconds}, budget);
  return {order.width, order.log2_largest, order.log2_work};
}

PlanCost best_plan(const Network& network, const Budget& budget) {
  validate(network);
  const eliminate::Price price = eliminate::price_whole(network, budget);
  return {price.width, price.log2_largest_table, price.log2_multiply_adds};
}

}  // namespace bayesat::questions
