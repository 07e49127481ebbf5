#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/base/workers.hpp"
#include "bayesat/eliminate/options.hpp"
#include "bayesat/eliminate/statistics.hpp"

namespace bayesat::eliminate {

/// What every stage of one run needs at hand.
struct Context {
  const Options& options;
  const Budget& budget;
  const Workers& workers;
  Statistics& statistics;
};

}  // namespace bayesat::eliminate
