#include "bayesat/reductions/network_circuit.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "bayesat/reductions/ancestors.hpp"

namespace bayesat::reductions {
namespace {

Signals picks_of(const Function& function, std::uint32_t states) {
  Signals picks(function.results.size() * states, ~truth);
  for (std::size_t row = 0; row < function.results.size(); ++row) {
    picks[row * states + index(function.results[row])] = truth;
  }
  return picks;
}

/// Nothing if some row leaves a choice.
std::optional<Signals> certain_picks(const Table& table) {
  Signals picks(table.weights.size());
  for (std::size_t i = 0; i < picks.size(); ++i) picks[i] = table.weights.is_zero(i) ? ~truth : truth;
  if (std::cmp_not_equal(std::ranges::count(picks, truth), table.rows())) return std::nullopt;
  return picks;
}

/// Of two states, the one that fewer rows can pick. An AND or an OR that is written as a table then has one
/// row to encode, and comes out as the gate that it is.
std::uint32_t rarer_of_two(const Signals& picks) {
  std::array<std::size_t, 2> impossible{};
  for (std::size_t i = 0; i < picks.size(); ++i) impossible[i % 2] += picks[i] == ~truth ? 1 : 0;
  return impossible[0] > impossible[1] ? 0 : 1;
}

}  // namespace

Signal NetworkCircuit::encode(CircuitBuilder& builder, const Network& network, const Findings& findings,
                              const Chance& chance) {
  const std::vector<std::uint32_t> uses = count_uses(network, {findings, {}});
  for (const Vertex vertex : parents_first(network)) {
    Signals& signals = states_[index(vertex)];
    if (uses[index(vertex)] == 0 || !signals.empty()) continue;
    const Node& node = network[vertex];
    if (const auto* gate = std::get_if<Gate>(node.rule.get())) {
      signals = encode_gate(builder, node, *gate);
    } else if (const auto* function = std::get_if<Function>(node.rule.get())) {
      signals = encode_rows(builder, network, node, picks_of(*function, node.state_count()));
    } else {
      const auto& table = std::get<Table>(*node.rule);
      const std::optional<Signals> certain = certain_picks(table);
      signals = encode_rows(builder, network, node, certain ? *certain : chance(vertex, table));
    }
  }
  Signals required;
  for (const Finding finding : findings) required.push_back(states(finding.vertex)[index(finding.state)]);
  return builder.all(std::move(required));
}

Signals NetworkCircuit::encode_gate(CircuitBuilder& builder, const Node& node, const Gate& gate) const {
  Signals inputs(node.parents.size());
  for (std::size_t i = 0; i < inputs.size(); ++i) inputs[i] = states(node.parents[i])[index(gate.inputs[i])];
  const Signal output = gate.kind == Gate::Kind::any ? builder.any(inputs) : builder.all(inputs);
  return {~output, output};
}

Signals NetworkCircuit::encode_rows(CircuitBuilder& builder, const Network& network, const Node& node,
                                    const Signals& picks) const {
  const std::uint32_t count = node.state_count();
  const std::uint32_t derived = count == 2 ? 1 - rarer_of_two(picks) : count;
  std::vector<Signals> ways(count);
  std::vector<State> parent_states(node.parents.size());
  Signals in_row(node.parents.size());
  std::size_t entry = 0;
  do {
    for (std::size_t i = 0; i < in_row.size(); ++i)
      in_row[i] = states(node.parents[i])[index(parent_states[i])];
    for (std::uint32_t state = 0; state < count; ++state, ++entry) {
      if (state == derived || picks[entry] == ~truth) continue;
      ways[state].push_back(builder.all({builder.all(in_row), picks[entry]}));
    }
  } while (next_row(network, node, parent_states));
  Signals signals(count);
  for (std::uint32_t state = 0; state < count; ++state) signals[state] = builder.any(std::move(ways[state]));
  if (count == 2) signals[derived] = ~signals[1 - derived];
  return signals;
}

Findings NetworkCircuit::outcome(const Assignment& values) const {
  Findings findings;
  for (std::uint32_t vertex = 0; vertex < states_.size(); ++vertex) {
    for (std::uint32_t state = 0; state < states_[vertex].size(); ++state) {
      if (holds(values, states_[vertex][state])) findings.push_back({Vertex{vertex}, State{state}});
    }
  }
  return findings;
}

}  // namespace bayesat::reductions
