#include "bayesat/reductions/noisy_max.hpp"

#include <algorithm>

#include "bayesat/reductions/gate_builder.hpp"

namespace bayesat::reductions {
namespace {

SharedRule stronger_of_two(std::uint32_t states) {
  Function function;
  for (std::uint32_t first = 0; first < states; ++first) {
    for (std::uint32_t second = 0; second < states; ++second) {
      function.results.push_back(State{std::min(first, second)});
    }
  }
  return share(std::move(function));
}

}  // namespace

std::optional<Network> expand_noisy_max(const Network& network) {
  const auto is_noisy = [](const Node& node) { return std::holds_alternative<NoisyMax>(*node.rule); };
  if (std::ranges::none_of(network.nodes, is_noisy)) return std::nullopt;
  Network expanded = network;
  FreshNames names(network, "cause");
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    const Node& node = network.nodes[i];
    if (!is_noisy(node)) continue;
    const auto& noisy = std::get<NoisyMax>(*node.rule);
    const SharedRule stronger = stronger_of_two(node.state_count());
    Node so_far{{}, node.states, {}, share(noisy.leak)};
    for (std::size_t cause = 0; cause < node.parents.size(); ++cause) {
      so_far.name = names.next();
      const Vertex earlier = expanded.add(std::move(so_far));
      const Vertex proposal =
          expanded.add({names.next(), node.states, {node.parents[cause]}, share(noisy.causes[cause])});
      so_far = {{}, node.states, {earlier, proposal}, stronger};
    }
    so_far.name = node.name;
    expanded.nodes[i] = std::move(so_far);
  }
  return expanded;
}

}  // namespace bayesat::reductions
