#pragma once

#include "bayesat/independence/valves.hpp"
#include "bayesat/teaching/explain/explanation.hpp"

namespace bayesat::teaching {

/// "dsep({A}, {B, C}, {D})", under the given head.
std::string triple_text(std::string_view head, const Dag& graph, const independence::Triple& triple);

/// By the valves of every path, or of one open path if there are many; then by the pruning test.
Explanation explain_separation(const Dag& graph, const independence::Triple& triple);

}  // namespace bayesat::teaching
