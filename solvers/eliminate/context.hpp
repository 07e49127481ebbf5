#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/base/workers.hpp"
#include "bayesat/eliminate/contract/buffer.hpp"
#include "bayesat/eliminate/options.hpp"
#include "bayesat/eliminate/statistics.hpp"

namespace bayesat::eliminate {

/// What every stage of one run needs at hand. A thread that works on its own has its own.
struct Context {
  Context(const Options& chosen, Budget allowed)
      : options(chosen), budget(std::move(allowed)), workers(budget.threads()) {}

  const Options options;
  const Budget budget;
  const Workers workers;
  mutable Statistics statistics;
  mutable BufferPool pool;
};

}  // namespace bayesat::eliminate
