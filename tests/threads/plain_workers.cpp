// Workers for ThreadSanitizer, in place of src/base/workers.cpp. Each loop starts its own threads and deals
// the tasks out in turn. Only the start and the join order them, so a race between neighbouring tasks is
// reported however the threads happen to be scheduled, and on a machine of one core too.
#include <algorithm>
#include <atomic>
#include <exception>
#include <thread>
#include <vector>

#include "bayesat/base/workers.hpp"

namespace bayesat {

struct Workers::Arena {};

Workers::Workers(unsigned threads) : threads_(threads) {}

Workers::~Workers() = default;

void Workers::for_each(std::size_t count, const std::function<void(std::size_t)>& task) const {
  const std::size_t hands = std::min<std::size_t>(std::max(threads_, 1U), count);
  std::atomic<bool> failed = false;
  std::exception_ptr failure;
  const auto work = [&](std::size_t hand) {
    try {
      for (std::size_t i = hand; i < count && !failed.load(std::memory_order_relaxed); i += hands) task(i);
    } catch (...) {
      if (!failed.exchange(true, std::memory_order_relaxed)) failure = std::current_exception();
    }
  };
  {
    std::vector<std::jthread> others;
    for (std::size_t hand = 1; hand < hands; ++hand) others.emplace_back(work, hand);
    work(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace bayesat
