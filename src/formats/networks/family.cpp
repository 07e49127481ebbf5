#include "bayesat/formats/networks/family.hpp"

#include <algorithm>
#include <cassert>

namespace bayesat {

std::size_t row_count(const Network& network, std::span<const Vertex> parents) {
  std::size_t rows = 1;
  for (const Vertex parent : parents)
    rows = std::min(rows * network[parent].state_count(), max_table_entries + 1);
  return rows;
}

std::vector<State> states_of_row(const Network& network, std::span<const Vertex> parents, std::size_t row) {
  std::vector<State> states(parents.size());
  for (std::size_t i = parents.size(); i-- > 0;) {
    const std::uint32_t count = network[parents[i]].state_count();
    states[i] = State{static_cast<std::uint32_t>(row % count)};
    row /= count;
  }
  assert(row == 0);
  return states;
}

void set_family_key(std::string& key, const Network& network, const Node& node) {
  key.clear();
  for (const Vertex parent : node.parents) append_address(key, network[parent].states.get());
  append_address(key, node.states.get());
  append_address(key, nullptr);
}

void append_address(std::string& key, const void* address) {
  key.append(reinterpret_cast<const char*>(&address), sizeof address);
}

SharedStates numbered_states(std::size_t count) {
  std::vector<std::string> names(count);
  for (std::size_t i = 0; i < count; ++i) names[i] = std::to_string(i);
  return share(std::move(names));
}

}  // namespace bayesat
