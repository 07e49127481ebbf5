// A residual printed back as a program. Since the language is lazy, every value can stand on a line of the
// outermost block, even one that only a branch demands.
#pragma once

#include "bayesat/reductions/rewrite/lines.hpp"
#include "bayesat/reductions/rewrite/residual.hpp"

namespace bayesat::reductions {

/// Throws InputError if a name that is handed over would clash with one inside a line that it moves above.
program::Program print_residual(program::Graph& graph, const Residual& residual, const Surroundings& around);

}  // namespace bayesat::reductions
