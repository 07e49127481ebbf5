// The exact joint table of a few vertices, from one contraction that keeps them to the end.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/network/question.hpp"

namespace bayesat::eliminate {

/// Pr(states and evidence) for each combination of the states of `asked`, the last fastest. `asked` are
/// distinct, and the caller sees to it that the table is small.
std::vector<Rational> joint_table(const Network& network, const Evidence& evidence,
                                  std::span<const Vertex> asked, const Budget& budget);

}  // namespace bayesat::eliminate
