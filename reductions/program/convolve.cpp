// A sum of 100 dice has tables of 500 x 6 x 500 entries, nearly all 0, which the engines would fill in. Where
// a function's parents are independent and have no other use, its own distribution takes one pass over its
// rows.
#include <algorithm>

#include "bayesat/reductions/program_network.hpp"

namespace bayesat::reductions {
namespace {

/// Smaller tables cost the engines nothing, and are left for them to check each other on.
constexpr std::size_t least_convolved_entries = 4096;

Table convolved(const Network& network, const Node& node, Pacer& pacer) {
  std::vector<Integer> rows{1};
  for (const Vertex parent : node.parents) {
    const Table& prior = std::get<Table>(*network[parent].rule);
    std::vector<Integer> longer;
    longer.reserve(rows.size() * prior.states);
    for (const Integer& row : rows) {
      pacer.spend(prior.states * std::size_t{32});
      for (std::size_t state = 0; state < prior.states; ++state)
        longer.emplace_back(row * prior.weights[state]);
    }
    rows = std::move(longer);
  }
  std::vector<Rational> masses(node.state_count());
  const auto& results = std::get<Function>(*node.rule).results;
  for (std::size_t row = 0; row < rows.size(); ++row) masses[index(results[row])].get_num() += rows[row];
  return Table::from_rows(node.state_count(), masses);
}

}  // namespace

void convolve(ProgramNetwork& made, const Budget& budget) {
  Network& network = made.network;
  std::vector<std::uint32_t> uses(network.size());
  for (const Node& node : network.nodes) {
    for (const Vertex parent : node.parents) ++uses[index(parent)];
  }
  for (const Finding& finding : made.findings) ++uses[index(finding.vertex)];
  for (const std::optional<Vertex>& asked : {made.status, made.densities}) {
    if (asked) ++uses[index(*asked)];
  }
  // Parents stand before their children.
  std::vector<bool> is_tree(network.size());
  std::vector<bool> is_wanted(network.size());
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    const Node& node = network.nodes[i];
    const auto* function = std::get_if<Function>(node.rule.get());
    const auto is_private = [&](Vertex parent) { return is_tree[index(parent)] && uses[index(parent)] == 1; };
    is_tree[i] = function != nullptr ? std::ranges::all_of(node.parents, is_private) : node.parents.empty();
    is_wanted[i] = is_tree[i] && function != nullptr &&
                   function->results.size() * node.state_count() >= least_convolved_entries;
  }
  for (std::uint32_t i = network.size(); i-- > 0;) {
    for (const Vertex parent : network.nodes[i].parents) {
      if (is_wanted[i]) is_wanted[index(parent)] = true;
    }
  }
  Pacer pacer(budget);
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    Node& node = network.nodes[i];
    if (!is_wanted[i] || !std::holds_alternative<Function>(*node.rule)) continue;
    node.rule = share(convolved(network, node, pacer));
    node.parents.clear();
  }
}

}  // namespace bayesat::reductions
