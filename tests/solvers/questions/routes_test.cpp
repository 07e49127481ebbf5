#include "bayesat/engines/routes.hpp"

#include <thread>

#include "bayesat/support/catch.hpp"
#include "stop_of.hpp"

namespace bayesat::engines {
namespace {

[[noreturn]] void work_until_stopped(const Budget& budget) {
  while (true) {
    budget.check();
    std::this_thread::yield();
  }
}

}  // namespace

TEST_CASE("the routes of verify end as they should, in turn and side by side") {
  const Budget budget({.threads = GENERATE(1U, 2U)});
  const auto done = [](const Budget&) {};
  std::optional<StopReason> fallback;
  Routes routes{done, done, done, work_until_stopped, [&](StopReason why, const Budget&) { fallback = why; }};
  const auto run = [&](double patience = 1e30) { run_routes(routes, patience, true, budget); };

  SECTION("inference that outlasts the caller's patience gives way to the fallback") {
    run(0.01);
    CHECK(fallback == StopReason::time_limit);
  }
  SECTION("so does inference that runs out of memory") {
    routes.infer = [](const Budget&) { throw std::bad_alloc(); };
    run();
    CHECK(fallback == StopReason::memory_limit);
  }
  SECTION("a stopped count ends inference too") {
    routes.count = [](const Budget&) { throw Stopped(StopReason::memory_limit); };
    CHECK(stop_of(run).reason() == StopReason::memory_limit);
    CHECK_FALSE(fallback);
  }
  SECTION("an interrupt is not taken for a reason to fall back") {
    routes.infer = [&](const Budget& share) {
      budget.stop(StopReason::interrupt);
      work_until_stopped(share);
    };
    CHECK(stop_of(run).reason() == StopReason::interrupt);
    CHECK_FALSE(fallback);
  }
  SECTION("MiniSat does not hold up a finished answer") {
    routes.infer = done;
    routes.confirm = work_until_stopped;
    run();
    CHECK_FALSE(fallback);
  }
}

}  // namespace bayesat::engines
