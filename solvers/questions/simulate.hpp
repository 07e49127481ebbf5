// Forward sampling, on demand: a vertex is drawn only when a run needs its state, and a gate stops at its
// first decisive input. A run over many findings thus ends at the first that fails.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/base/random.hpp"
#include "bayesat/network/question.hpp"

namespace bayesat::questions {

/// Draws `runs` outcomes with exactly the network's probabilities, and counts those in which `finding` holds.
std::uint64_t simulate(const Network& network, Finding finding, std::uint64_t runs, Random& random,
                       const Budget& budget = Budget());

}  // namespace bayesat::questions
