// Why a valve is open or closed, in the lecture's words.
#pragma once

#include "bayesat/teaching/exercise/graphs.hpp"

namespace bayesat::teaching {

/// Whether it is convergent, and open only because a descendant is given.
bool opened_by_descendant(const independence::Valve& valve);
bool is_convergent(const independence::Valve& valve);

/// Such as "its descendant $D$ is given".
std::string reason(const Dag& graph, const independence::Valve& valve);

/// A row for each valve: its type and, if asked for, its state and the reason.
Grid valves_grid(const Dag& graph, const independence::JudgedPath& path, bool with_states);

inline constexpr const char* valve_rule =
    "A sequential or divergent valve is closed when its vertex is given. A convergent valve is closed when "
    "neither its vertex nor any descendant is given.";

}  // namespace bayesat::teaching
