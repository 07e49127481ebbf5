// A model's value, by one contraction where that is cheap and by conditioning where it is not.
#pragma once

#include "bayesat/eliminate/contract/planner.hpp"

namespace bayesat::eliminate {

/// The value before Algebra::finish.
template <class Algebra>
typename Algebra::Value evaluate(const Model& model, const Algebra& algebra, const Context& context);

/// The planning time that a piece deserves before anything else is known about it.
double first_effort(const Piece& piece);

}  // namespace bayesat::eliminate
