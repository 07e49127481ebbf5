// An exact contraction over integers, which spends on each part of a plan only what that part's numbers need.
//
// A pass in doubles comes first. It bounds every table, which fixes the number of primes, and it is the
// answer already when that is below 2^53. The plan is then cut at small tables into regions: numbers are long
// only near the root, so the regions beneath need few primes, and those with tiny tables go to GMP.
#pragma once

#include "bayesat/eliminate/context.hpp"
#include "bayesat/eliminate/contract/plan.hpp"
#include "bayesat/eliminate/model/weights.hpp"

namespace bayesat::eliminate {

/// The numerators of a model's potentials, by potential.
struct IntegerInputs {
  std::vector<Naturals> numerators;
  std::vector<std::optional<RealTable>> reals;
  std::vector<double> log2_bounds;
};

Tables<Integer> contract_exactly(const Subproblem& subproblem, const Plan& plan, const IntegerInputs& inputs,
                                 const Context& context);

}  // namespace bayesat::eliminate
