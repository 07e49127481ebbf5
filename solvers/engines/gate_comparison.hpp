// Shows, without any inference, that a network computes a formula. The roots must be fair coins, one for each
// input. Each gate of the formula, and each clause, must have a vertex that is the AND or the OR of exactly
// its literals. The output must be the AND of exactly the clauses' vertices. Then the output is true on just
// the models, so its probability is their number over 2^n.
//
// This is a check on Cooper's construction, so it lives in a folder that cannot include any reduction.
#pragma once

#include <optional>
#include <string>

#include "bayesat/base/budget.hpp"
#include "bayesat/formula/formula.hpp"
#include "bayesat/network/network.hpp"

namespace bayesat::engines {

/// The first way in which the network fails to be the formula, if there is one. `gates` define the formula's
/// last variables. The vertices are looked for in order: the roots, the gates, and then the clauses.
std::optional<std::string> first_difference(const Formula& formula, const Lists<Literal>& gates,
                                            const Network& network, Vertex output, const Budget& budget);

}  // namespace bayesat::engines
