#include "bayesat/enumerate/outcomes.hpp"

namespace bayesat::enumerate {
namespace {

/// What `vertex` contributes to an outcome in which it and its parents have their states.
Rational factor(const Network& network, const Evidence& evidence, Vertex vertex,
                const std::vector<State>& outcome) {
  const State state = outcome[index(vertex)];
  for (const Finding& finding : evidence.findings) {
    if (finding.vertex == vertex && finding.state != state) return 0;
  }
  std::vector<State> parent_states;
  for (const Vertex parent : network[vertex].parents) parent_states.push_back(outcome[index(parent)]);
  Rational result = network.probability(vertex, state, parent_states);
  for (const Likelihood& likelihood : evidence.likelihoods) {
    if (likelihood.vertex == vertex) result *= likelihood.weights[index(state)];
  }
  return result;
}

}  // namespace

void for_each_outcome(const Network& network, const Evidence& evidence,
                      const std::function<void(const std::vector<State>&, const Rational&)>& visit,
                      const Budget& budget) {
  struct Choice {
    Rational weight_so_far;
    std::uint32_t next_state = 0;
  };
  const std::vector<Vertex> order = parents_first(network);
  std::vector<State> outcome(network.size());
  std::vector<Choice> path{{1}};
  Pacer pacer(budget);
  while (!path.empty()) {
    pacer.spend(100);
    Choice& choice = path.back();
    if (path.size() > order.size()) {
      visit(outcome, choice.weight_so_far);
      path.pop_back();
    } else if (const Vertex vertex = order[path.size() - 1];
               choice.next_state == network[vertex].state_count()) {
      path.pop_back();
    } else {
      outcome[index(vertex)] = State{choice.next_state++};
      Rational weight = choice.weight_so_far * factor(network, evidence, vertex, outcome);
      if (weight != 0) path.push_back({std::move(weight)});
    }
  }
}

Rational probability(const Network& network, const Evidence& evidence, const Budget& budget) {
  Rational total;
  for_each_outcome(network, evidence, [&](const auto&, const Rational& weight) { total += weight; }, budget);
  return total;
}

}  // namespace bayesat::enumerate
