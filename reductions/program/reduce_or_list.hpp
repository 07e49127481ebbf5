// A finite program's network: by the reduction, or else by listing its runs. A recursion may end, or values
// may be few, for a reason that the reduction cannot see.
#pragma once

#include "bayesat/reductions/program_network.hpp"

namespace bayesat::reductions {

/// Throws Stopped to decline. If `is_quick`, it also declines what would take much longer than sampling.
ProgramNetwork reduce_or_list(const program::Program& program, bool is_quick, const Budget& budget);

/// The network of one vertex, if the runs can be listed in a moment.
std::optional<ProgramNetwork> listed_network(const program::Program& program, bool is_quick,
                                             const Budget& budget);

}  // namespace bayesat::reductions
