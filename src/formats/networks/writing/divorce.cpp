#include "bayesat/formats/networks/writing/divorce.hpp"

#include <cassert>

#include "bayesat/formats/networks/family.hpp"

namespace bayesat::writing {
namespace {

/// Up to eight binary parents stay in one table, as a person would write them.
constexpr std::size_t most_rows = 256;
/// Three binary parents a link keep the chain's tables small.
constexpr std::size_t most_rows_of_new_parents = 8;

/// Each row is certain of one state.
Table certain(std::uint32_t states, std::uint32_t first_state, std::uint32_t rows) {
  Table table{states, {}};
  for (std::uint32_t row = 0; row < rows; ++row) {
    for (std::uint32_t state = 0; state < states; ++state)
      table.weights.push_back(state == first_state + row ? 1 : 0);
  }
  return table;
}

/// The rule over the parents from `first` to before `end`, after the link before if `first` is not 0.
Rule link_rule(const Node& whole, std::size_t first, std::size_t end) {
  if (const auto* gate = std::get_if<Gate>(whole.rule.get())) {
    Gate link{gate->kind, {}};
    if (first > 0) link.inputs.push_back(true_state);
    for (std::size_t i = first; i < end; ++i) link.inputs.push_back(gate->inputs[i]);
    return link;
  }
  const auto& noisy = std::get<NoisyMax>(*whole.rule);
  const std::uint32_t states = whole.state_count();
  NoisyMax link{{}, first == 0 ? noisy.leak : certain(states, states - 1, 1)};
  if (first > 0) link.causes.push_back(certain(states, 0, states));
  for (std::size_t i = first; i < end; ++i) link.causes.push_back(noisy.causes[i]);
  return link;
}

}  // namespace

bool is_too_wide(const Network& network, const Node& node) {
  return node.parents.size() > 2 &&
         (std::holds_alternative<Gate>(*node.rule) || std::holds_alternative<NoisyMax>(*node.rule)) &&
         row_count(network, node.parents) > most_rows;
}

void divorce(Network& network, Vertex vertex) {
  const Node whole = network[vertex];
  assert(is_too_wide(network, whole));
  const std::span parents(whole.parents);
  std::vector<Vertex> before;
  for (std::size_t first = 0, end = 0; first < parents.size(); first = end) {
    std::size_t rows = network[parents[end++]].state_count();
    while (end < parents.size() && (rows *= network[parents[end]].state_count()) <= most_rows_of_new_parents)
      ++end;
    Node link{"", whole.states, before, share(link_rule(whole, first, end))};
    for (std::size_t i = first; i < end; ++i) link.parents.push_back(parents[i]);
    if (end < parents.size()) {
      before = {network.add(std::move(link))};
    } else {
      link.name = whole.name;
      network.nodes[index(vertex)] = std::move(link);
    }
  }
}

}  // namespace bayesat::writing
