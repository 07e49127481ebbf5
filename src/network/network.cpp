#include "bayesat/network/network.hpp"

#include <cassert>

#include "bayesat/base/lists.hpp"

namespace bayesat {
namespace {

bool holds(const Gate& gate, std::span<const State> parent_states) {
  std::size_t holding = 0;
  for (std::size_t i = 0; i < parent_states.size(); ++i)
    holding += parent_states[i] == gate.inputs[i] ? 1 : 0;
  return gate.kind == Gate::Kind::any ? holding > 0 : holding == parent_states.size();
}

/// The probability that no cause proposes a state before `first`.
Rational none_stronger(const NoisyMax& rule, std::uint32_t first, std::span<const State> parent_states) {
  const auto tail = [&](const Table& table, std::size_t row) {
    Rational sum;
    for (std::uint32_t state = first; state < table.states; ++state) sum += table.probability(row, state);
    return sum;
  };
  Rational result = tail(rule.leak, 0);
  for (std::size_t i = 0; i < parent_states.size(); ++i)
    result *= tail(rule.causes[i], index(parent_states[i]));
  return result;
}

}  // namespace

SharedStates share(std::vector<std::string> states) {
  return std::make_shared<const std::vector<std::string>>(std::move(states));
}

SharedRule share(Rule rule) {
  return std::make_shared<const Rule>(std::move(rule));
}

const SharedStates& boolean_states() {
  static const SharedStates states = share(std::vector<std::string>{"false", "true"});
  return states;
}

Vertex Network::add(Node node) {
  nodes.push_back(std::move(node));
  return Vertex{size() - 1};
}

Rational Network::probability(Vertex vertex, State state, std::span<const State> parent_states) const {
  const Node& node = (*this)[vertex];
  assert(parent_states.size() == node.parents.size() && index(state) < node.state_count());
  if (const auto* gate = std::get_if<Gate>(node.rule.get())) {
    return holds(*gate, parent_states) == (state == true_state) ? 1 : 0;
  }
  if (const auto* noisy = std::get_if<NoisyMax>(node.rule.get())) {
    return none_stronger(*noisy, index(state), parent_states) -
           none_stronger(*noisy, index(state) + 1, parent_states);
  }
  std::size_t row = 0;
  for (std::size_t i = 0; i < parent_states.size(); ++i) {
    row = row * (*this)[node.parents[i]].state_count() + index(parent_states[i]);
  }
  if (const auto* function = std::get_if<Function>(node.rule.get())) {
    return function->results[row] == state ? 1 : 0;
  }
  return std::get<Table>(*node.rule).probability(row, index(state));
}

std::vector<Vertex> all_vertices(const Network& network) {
  std::vector<Vertex> vertices(network.size());
  for (std::uint32_t i = 0; i < network.size(); ++i) vertices[i] = Vertex{i};
  return vertices;
}

std::vector<Vertex> parents_first(const Network& network) {
  const auto children = Lists<Vertex>::grouped(network.size(), [&](auto put) {
    for (std::uint32_t child = 0; child < network.size(); ++child) {
      for (const Vertex parent : network.nodes[child].parents) put(index(parent), Vertex{child});
    }
  });
  std::vector<Vertex> order;
  std::vector<std::size_t> waiting(network.size());
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    waiting[i] = network.nodes[i].parents.size();
    if (waiting[i] == 0) order.push_back(Vertex{i});
  }
  for (std::size_t next = 0; next < order.size(); ++next) {
    for (const Vertex child : children[index(order[next])]) {
      if (--waiting[index(child)] == 0) order.push_back(child);
    }
  }
  return order;
}

}  // namespace bayesat
