// A contraction in doubles, with one wide exponent and one count of roundings for each table. A table's
// non-zero entries are kept within the safe range, so nothing ever underflows.
#pragma once

#include "bayesat/eliminate/context.hpp"
#include "bayesat/eliminate/contract/plan.hpp"
#include "bayesat/eliminate/model/weights.hpp"

namespace bayesat::eliminate {

/// `inputs` is by potential. Gives nothing if some table's entries are too far apart for one exponent.
/// `log2_bounds`, if given, receives for each table that was made a bound on the logarithm of its entries.
std::optional<Tables<Estimate>> contract_floating(const Subproblem& subproblem, const Plan& plan,
                                                  std::span<const std::optional<RealTable>> inputs,
                                                  const Context& context,
                                                  std::vector<double>* log2_bounds = nullptr);

}  // namespace bayesat::eliminate
