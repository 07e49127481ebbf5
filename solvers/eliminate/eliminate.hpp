// The exact network engine: propagate, plan, condition, contract. It sees a network and evidence, and knows
// nothing of where they came from. Every call throws Stopped when its budget runs out.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/eliminate/options.hpp"
#include "bayesat/eliminate/statistics.hpp"
#include "bayesat/network/question.hpp"

namespace bayesat::eliminate {

/// Pr(evidence), exactly.
Rational probability(const Network& network, const Evidence& evidence, const Options& options,
                     const Budget& budget, Statistics* statistics = nullptr);

/// The best plan found for Pr(evidence), priced as one contraction with no conditioning.
struct Price {
  std::uint32_t width = 0;
  double log2_largest_table = 0;
  double log2_multiply_adds = 0;
  double exact_seconds = 0;  ///< A rough forecast for one thread; infinite if the tables would not fit.
};

Price price(const Network& network, const Evidence& evidence, const Budget& budget);

/// The same for all marginals, where no vertex is barren.
Price price_whole(const Network& network, const Budget& budget);

}  // namespace bayesat::eliminate
