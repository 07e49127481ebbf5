// A model's value with each of several variables held in each of its states.
#pragma once

#include "bayesat/eliminate/contract/planner.hpp"

namespace bayesat::eliminate {

/// A table for each asked variable, by its states in the model. The tables share an unknown positive factor.
/// `whole` is made from the same model and variables.
template <class Algebra>
Tables<typename Algebra::Result> joint_weights(const Model& model, std::span<const Var> asked,
                                               WholeModel whole, const Context& context);

}  // namespace bayesat::eliminate
