#include "bayesat/base/workers.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "bayesat/base/machine.hpp"

namespace bayesat {

struct Workers::Arena : tbb::task_arena {
  using task_arena::task_arena;
};

// oneTBB prints a warning when asked for more threads than cores.
Workers::Workers(unsigned threads)
    : threads_(threads),
      arena_(threads > 1 ? std::make_unique<Arena>(std::min(threads, available_cores())) : nullptr) {}

Workers::~Workers() = default;

void Workers::for_each(std::size_t count, const std::function<void(std::size_t)>& task) const {
  if (!arena_ || count < 2) {
    for (std::size_t i = 0; i < count; ++i) task(i);
    return;
  }
  arena_->execute([&] {
    tbb::this_task_arena::isolate([&] {
      // Isolated, so that a failure elsewhere cannot cut this loop short without an exception.
      tbb::task_group_context context(tbb::task_group_context::isolated);
      tbb::parallel_for(std::size_t{0}, count, task, tbb::simple_partitioner(), context);
    });
  });
}

}  // namespace bayesat
