// Answers a program by sampling, and says how far the answer can be trusted.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/sample/options.hpp"

namespace bayesat::sample {

/// No run of positive weight was found in a bounded number of tries.
class NoRunFound : public InputError {
 public:
  explicit NoRunFound(const program::Program& program);
};

/// The values of a run's draws, in the order in which it demands them.
using Script = std::vector<program::Value>;

/// A stop carries the Sampled so far, if there are samples. If `run` is given, the first chain starts at it,
/// unless it is empty, and independent runs leave their heaviest in it.
Sampled sample(const program::Program& program, const Options& options, const Budget& budget = Budget(),
               Script* run = nullptr);

/// What share of a few independent runs is effective. It is 0 if none has weight, or if one overflows.
/// If the program has unlikely combinations of values, which a chain might not find, the heaviest run is left
/// in `run`.
double trial_efficiency(const program::Program& program, std::uint64_t runs, std::uint64_t seed,
                        const Budget& budget, Script* run = nullptr);

}  // namespace bayesat::sample
