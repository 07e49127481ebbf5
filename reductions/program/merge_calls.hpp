// A def that calls itself in both arms of a branch unfolds into 2^n calls. Written as one call with a branch
// in each argument, it unfolds into n:
//
//     if up then walk (x + 1) else walk (x - 1)      walk (if up then x + 1 else x - 1)
#pragma once

#include <optional>

#include "bayesat/program/syntax.hpp"

namespace bayesat::reductions {

/// A program with the same answer and errors, or nothing if no branch has that form.
std::optional<program::Program> merge_calls(const program::Program& program);

}  // namespace bayesat::reductions
