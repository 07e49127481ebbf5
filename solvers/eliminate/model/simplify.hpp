// Simplification of a model's clauses that keeps its value. A variable that its clauses define, such as an
// inner gate, has exactly one state for each state of the rest, so it can be summed out by resolution.
// Subsumed clauses go too, and states that propagation refutes.
#pragma once

#include "bayesat/eliminate/context.hpp"
#include "bayesat/eliminate/model/model.hpp"

namespace bayesat::eliminate {

/// A variable that is summed out is left with a single, meaningless state. None in `kept` is.
Model simplify(Model model, std::span<const Var> kept, const Context& context);

}  // namespace bayesat::eliminate
