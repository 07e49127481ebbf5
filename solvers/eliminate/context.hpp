#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/base/workers.hpp"
#include "bayesat/eliminate/contract/buffer.hpp"
#include "bayesat/eliminate/options.hpp"
#include "bayesat/eliminate/statistics.hpp"

namespace bayesat::eliminate {

/// The rest is left to the model, the plan and the answer.
inline constexpr double tables_share_of_memory = 0.7;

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
