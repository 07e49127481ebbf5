// A model's value with each of several variables held in each of its states.
#pragma once

#include "bayesat/eliminate/algebra.hpp"

namespace bayesat::eliminate {

/// A table for each asked variable, by its states in the model. The tables share an unknown positive factor.
template <class Algebra>
Tables<typename Algebra::Result> joint_weights(const Model& model, std::span<const Var> asked,
                                               const Context& context);

}  // namespace bayesat::eliminate
