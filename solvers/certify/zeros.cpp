#include "bayesat/certify/zeros.hpp"

#include <algorithm>
#include <deque>

#include "bayesat/base/lists.hpp"

namespace bayesat::certify {
namespace {

void apply(const Evidence& evidence, Domains& domains) {
  for (const Finding finding : evidence.findings)
    std::erase_if(domains[index(finding.vertex)], [&](State state) { return state != finding.state; });
  for (const Likelihood& likelihood : evidence.likelihoods) {
    std::erase_if(domains[index(likelihood.vertex)],
                  [&](State state) { return likelihood.weights[index(state)] == 0; });
  }
}

/// `states` are those of the vertex's family.
bool is_zero(const Network& network, Vertex vertex, std::span<const State> states) {
  const Node& node = network[vertex];
  const auto* table = std::get_if<Table>(node.rule.get());
  if (table == nullptr)
    return network.probability(vertex, states.back(), states.first(states.size() - 1)) == 0;
  std::size_t row = 0;
  for (std::size_t i = 0; i < node.parents.size(); ++i)
    row = row * network[node.parents[i]].state_count() + index(states[i]);
  return table->weights.is_zero(row * table->states + index(states.back()));
}

/// For each member of the family, which of its states are in some possible entry that is not 0.
std::vector<std::vector<bool>> supports(const Network& network, std::span<const Vertex> family,
                                        const Domains& domains, Pacer& pacer) {
  std::vector<std::vector<bool>> supported;
  std::size_t entries = 1;
  for (const Vertex member : family) {
    supported.emplace_back(network[member].state_count());
    entries *= domains[index(member)].size();
  }
  std::vector<State> states(family.size());
  for (std::size_t entry = 0; entry < entries; ++entry) {
    pacer.spend(family.size());
    for (std::size_t i = 0, rest = entry; i < family.size(); ++i) {
      const std::vector<State>& possible = domains[index(family[i])];
      states[i] = possible[rest % possible.size()];
      rest /= possible.size();
    }
    if (is_zero(network, family.back(), states)) continue;
    for (std::size_t i = 0; i < family.size(); ++i) supported[i][index(states[i])] = true;
  }
  return supported;
}

}  // namespace

std::vector<Vertex> family_of(const Network& network, Vertex vertex) {
  std::vector<Vertex> family = network[vertex].parents;
  family.push_back(vertex);
  return family;
}

Domains all_states(const Network& network) {
  Domains domains(network.size());
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    for (std::uint32_t state = 0; state < network.nodes[i].state_count(); ++state)
      domains[i].push_back(State{state});
  }
  return domains;
}

std::vector<RuledOut> propagate_zeros(const Network& network, std::span<const Vertex> vertices,
                                      const Evidence& evidence, Domains& domains, const Budget& budget) {
  apply(evidence, domains);
  std::vector<RuledOut> steps;
  const auto tables_with = Lists<Vertex>::grouped(network.size(), [&](auto put) {
    for (const Vertex vertex : vertices) {
      for (const Vertex member : family_of(network, vertex)) put(index(member), vertex);
    }
  });
  std::deque<Vertex> queue(vertices.begin(), vertices.end());
  std::vector<bool> is_queued(network.size(), true);
  for (Pacer pacer(budget); !queue.empty(); queue.pop_front()) {
    const Vertex table = queue.front();
    const std::vector<Vertex> family = family_of(network, table);
    const auto supported = supports(network, family, domains, pacer);
    for (std::size_t i = 0; i < family.size(); ++i) {
      std::vector<State>& possible = domains[index(family[i])];
      const auto is_ruled_out = [&](State state) { return !supported[i][index(state)]; };
      for (const State state : possible) {
        if (is_ruled_out(state)) steps.push_back({{family[i], state}, table});
      }
      if (std::erase_if(possible, is_ruled_out) == 0) continue;
      for (const Vertex other : tables_with[index(family[i])]) {
        if (!is_queued[index(other)]) queue.push_back(other);
        is_queued[index(other)] = true;
      }
    }
    is_queued[index(table)] = false;
  }
  return steps;
}

}  // namespace bayesat::certify
