#include "bayesat/network/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "bayesat/base/error.hpp"
#include "bayesat/base/suggest.hpp"

namespace bayesat {
namespace {

constexpr std::size_t longest_searched = 32;

/// Names that differ only in their last character, as x10 to x19 do, share a cache line or two.
std::uint32_t hash_of(std::string_view name) {
  if (name.empty()) return 0;
  const std::size_t stem = std::hash<std::string_view>()(name.substr(0, name.size() - 1));
  return static_cast<std::uint32_t>(stem + static_cast<unsigned char>(name.back()));
}

std::string listed(const std::vector<std::string>& states) {
  constexpr std::size_t most = 12;
  std::string text;
  for (std::size_t i = 0; i < std::min(states.size(), most); ++i) text += (i == 0 ? "" : ", ") + states[i];
  return states.size() > most ? text + ", ..." : text;
}

}  // namespace

Names::Names(const Network& network)
    : network_(&network), slots_(std::bit_ceil(2 * network.nodes.size() + 2)) {
  for (std::uint32_t i = 0; i < network.size(); ++i) add(Vertex{i});
}

std::size_t Names::slot_of(std::string_view name, std::uint32_t hash) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t i = hash & mask;; i = (i + 1) & mask) {
    const Slot slot = slots_[i];
    if (slot.vertex == nobody || (slot.hash == hash && (*network_)[slot.vertex].name == name)) return i;
  }
}

void Names::grow() {
  const std::vector<Slot> old = std::exchange(slots_, std::vector<Slot>(2 * slots_.size()));
  const std::size_t mask = slots_.size() - 1;
  for (const Slot slot : old) {
    if (slot.vertex == nobody) continue;
    std::size_t i = slot.hash & mask;
    while (slots_[i].vertex != nobody) i = (i + 1) & mask;
    slots_[i] = slot;
  }
}

bool Names::add(Vertex vertex) {
  const Node& node = (*network_)[vertex];
  if (node.state_count() > longest_searched && !long_lists_.contains(node.states)) {
    auto& list = long_lists_[node.states];
    for (std::uint32_t i = 0; i < node.state_count(); ++i) list.emplace((*node.states)[i], State{i});
  }
  const std::uint32_t hash = hash_of(node.name);
  Slot& slot = slots_[slot_of(node.name, hash)];
  if (slot.vertex != nobody) return false;
  slot = {hash, vertex};
  if (2 * ++count_ >= slots_.size()) grow();
  return true;
}

std::optional<Vertex> Names::find(std::string_view name) const {
  const Vertex vertex = slots_[slot_of(name, hash_of(name))].vertex;
  return vertex == nobody ? std::nullopt : std::optional(vertex);
}

std::optional<State> Names::find(Vertex vertex, std::string_view state) const {
  const SharedStates& states = (*network_)[vertex].states;
  if (states->size() > longest_searched) {
    const auto& list = long_lists_.at(states);
    const auto found = list.find(state);
    return found == list.end() ? std::nullopt : std::optional(found->second);
  }
  const auto found = std::ranges::find(*states, state);
  if (found == states->end()) return std::nullopt;
  return State{static_cast<std::uint32_t>(found - states->begin())};
}

Vertex Names::vertex(std::string_view name) const {
  if (const auto found = find(name)) return *found;
  std::vector<std::string> known;
  known.reserve(network_->size());
  for (const Node& node : network_->nodes) known.push_back(node.name);
  throw InputError(fmt::format("unknown variable '{:.100}'{}", name, suggestion(name, known)));
}

State Names::state(Vertex vertex, std::string_view name) const {
  if (const auto found = find(vertex, name)) return *found;
  const Node& node = (*network_)[vertex];
  throw InputError(fmt::format("unknown state '{:.100}' of variable '{}', whose states are {}{}", name,
                               node.name, listed(*node.states), suggestion(name, *node.states)));
}

Finding Names::finding(std::string_view vertex_name, std::string_view state_name) const {
  const Vertex found = vertex(vertex_name);
  return {found, state(found, state_name)};
}

}  // namespace bayesat
