// A vertex's table as files lay it out: a row for each combination of the parents' states, the last fastest.
#pragma once

#include <string>
#include <vector>

#include "bayesat/formats/network_file.hpp"

namespace bayesat {

/// The number of rows, or any number above max_table_entries if there are more than that.
std::size_t row_count(const Network& network, std::span<const Vertex> parents);

std::vector<State> states_of_row(const Network& network, std::span<const Vertex> parents, std::size_t row);

/// Starts a key that is equal for two vertices only if they, and their parents in turn, share their states.
void set_family_key(std::string& key, const Network& network, const Node& node);

void append_address(std::string& key, const void* address);

/// The states `0`, `1` and so on, as UAI calls them.
SharedStates numbered_states(std::size_t count);

}  // namespace bayesat
