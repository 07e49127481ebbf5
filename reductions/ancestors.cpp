#include "bayesat/reductions/ancestors.hpp"

namespace bayesat::reductions {

std::vector<std::uint32_t> count_uses(const Network& network, const Evidence& evidence) {
  std::vector<std::uint32_t> uses(network.size());
  std::vector<Vertex> open;
  const auto use = [&](Vertex vertex) {
    if (uses[index(vertex)]++ == 0) open.push_back(vertex);
  };
  for (const Finding& finding : evidence.findings) use(finding.vertex);
  for (const Likelihood& likelihood : evidence.likelihoods) use(likelihood.vertex);
  while (!open.empty()) {
    const Vertex vertex = open.back();
    open.pop_back();
    for (const Vertex parent : network[vertex].parents) use(parent);
  }
  return uses;
}

bool next_row(const Network& network, const Node& node, std::vector<State>& parent_states) {
  for (std::size_t i = parent_states.size(); i-- > 0;) {
    parent_states[i] = State{index(parent_states[i]) + 1};
    if (index(parent_states[i]) < network[node.parents[i]].state_count()) return true;
    parent_states[i] = State{0};
  }
  return false;
}

}  // namespace bayesat::reductions
