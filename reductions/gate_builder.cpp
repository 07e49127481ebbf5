#include "bayesat/reductions/gate_builder.hpp"

#include <algorithm>

namespace bayesat::reductions {

std::string unused_stem(const Network& network, std::string stem) {
  const auto has_stem = [&](const Node& node) {
    return node.name.starts_with(stem) &&
           node.name.find_first_not_of("0123456789", stem.size()) == std::string::npos;
  };
  while (std::ranges::any_of(network.nodes, has_stem)) stem += '_';
  return stem;
}

Vertex GateBuilder::constant(bool value, std::string name) {
  return network_->add(
      {std::move(name), boolean_states(), {}, share(Function{{value ? true_state : false_state}})});
}

Vertex GateBuilder::gate(Gate::Kind kind, std::span<const Finding> inputs, std::string name) {
  if (inputs.empty()) return constant(kind == Gate::Kind::all, std::move(name));
  std::vector<Vertex> parents(inputs.size());
  states_.resize(inputs.size());
  std::ranges::transform(inputs, parents.begin(), &Finding::vertex);
  std::ranges::transform(inputs, states_.begin(), &Finding::state);
  SharedRule& rule = (kind == Gate::Kind::any ? any_rules_ : all_rules_)[states_];
  if (!rule) rule = share(Gate{kind, states_});
  return network_->add({std::move(name), boolean_states(), std::move(parents), rule});
}

Vertex GateBuilder::tree(Gate::Kind kind, std::span<const Finding> inputs, Layout layout, std::string name) {
  Findings open;
  if (inputs.size() > layout.fan_in && layout.balanced) {
    while (inputs.size() > layout.fan_in) {
      Findings level;
      for (std::size_t start = 0; start < inputs.size(); start += layout.fan_in) {
        level.push_back(inner(kind, inputs.subspan(start, std::min(layout.fan_in, inputs.size() - start))));
      }
      open = std::move(level);
      inputs = open;
    }
  } else if (inputs.size() > layout.fan_in) {
    for (const Finding input : inputs) {
      if (open.size() == layout.fan_in)
        open.assign(1, layout.shared ? shared_inner(kind, open) : inner(kind, open));
      open.push_back(input);
    }
    inputs = open;
  }
  return gate(kind, inputs, name.empty() ? fresh_name(kind) : std::move(name));
}

Finding GateBuilder::inner(Gate::Kind kind, std::span<const Finding> inputs) {
  return inputs.size() == 1 ? inputs[0] : Finding{gate(kind, inputs, fresh_name(kind)), true_state};
}

Finding GateBuilder::shared_inner(Gate::Kind kind, std::span<const Finding> inputs) {
  std::vector<std::uint32_t> key{index(kind)};
  for (const auto [vertex, state] : inputs) key.insert(key.end(), {index(vertex), index(state)});
  const auto [place, is_new] = links_.try_emplace(std::move(key));
  if (is_new) place->second = inner(kind, inputs);
  return place->second;
}

std::string GateBuilder::fresh_name(Gate::Kind kind) {
  return (kind == Gate::Kind::any ? any_names_ : all_names_).next();
}

}  // namespace bayesat::reductions
