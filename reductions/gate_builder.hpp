// Adds AND and OR vertices to a network. No gate gets more than a few parents, so every format can write it
// as a table, and gates that are alike share one rule.
#pragma once

#include <map>
#include <string>

#include "bayesat/network/question.hpp"

namespace bayesat::reductions {

/// `stem`, with underscores added until no vertex is called that, with or without a number after it.
std::string unused_stem(const Network& network, std::string stem);

/// Names that no vertex has yet: STEM1, STEM2, ...
class FreshNames {
 public:
  FreshNames(const Network& network, std::string stem) : stem_(unused_stem(network, std::move(stem))) {}
  std::string next() { return stem_ + std::to_string(++used_); }

 private:
  std::string stem_;
  std::size_t used_ = 0;
};

class GateBuilder {
 public:
  struct Layout {
    std::size_t fan_in = 2;  ///< At least 2.
    bool balanced = false;   ///< Otherwise a chain, which takes its inputs in order.
    bool shared = false;     ///< Chains that start alike have those links in common.
  };

  explicit GateBuilder(Network& network)
      : network_(&network), any_names_(network, "or"), all_names_(network, "and") {}

  /// One vertex, true when any or all of `inputs` hold. Their vertices are distinct.
  Vertex gate(Gate::Kind kind, std::span<const Finding> inputs, std::string name);
  /// The same function as a tree of gates, with `name` at its top; an empty name gets a fresh one.
  Vertex tree(Gate::Kind kind, std::span<const Finding> inputs, Layout layout, std::string name = {});
  Vertex constant(bool value, std::string name);

 private:
  Finding inner(Gate::Kind kind, std::span<const Finding> inputs);
  Finding shared_inner(Gate::Kind kind, std::span<const Finding> inputs);
  std::string fresh_name(Gate::Kind kind);

  Network* network_;
  FreshNames any_names_;
  FreshNames all_names_;
  std::map<std::vector<State>, SharedRule> any_rules_;
  std::map<std::vector<State>, SharedRule> all_rules_;
  std::map<std::vector<std::uint32_t>, Finding> links_;
  std::vector<State> states_;
};

}  // namespace bayesat::reductions
