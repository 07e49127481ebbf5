#include "bayesat/engines/routes.hpp"

#include <algorithm>
#include <future>

#include "bayesat/base/machine.hpp"

namespace bayesat::engines {
namespace {

// Formulas that suit both engines take them about equally long. One that needs learned clauses can take the
// network engine for ever, and one that is easy to count can still be hard for MiniSat.
constexpr double least_patience_seconds = 10;
constexpr double patience_per_count = 4;
constexpr double least_minisat_seconds = 1;
/// A longer wait would overflow the clock's nanoseconds.
constexpr double most_patience_seconds = 1e9;

class RouteScheduler {
 public:
  RouteScheduler(const Routes& routes, std::optional<double> patience, const Budget& budget)
      : routes_(routes), patience_(patience), budget_(budget) {}

  void run(bool parallel) {
    parallel&& budget_.threads() > 1 ? side_by_side() : in_turn();
    if (!why_not_inferred_) return;
    budget_.check();
    routes_.fall_back(*why_not_inferred_, budget_);
  }

 private:
  void in_turn() {
    count_and_confirm(budget_);
    routes_.build(budget_);
    infer(budget_.part({.seconds = patience_left()}));
  }

  void side_by_side() {
    // Given the whole machine, each side may use all of it, so that no core idles once one side is done.
    const unsigned threads = budget_.threads();
    const bool whole_machine = threads >= available_cores();
    // The network, MiniSat and the formula itself take the last fifth.
    const std::size_t memory = budget_.memory() / 5 * 2;
    const Budget counting = budget_.part({{}, memory, whole_machine ? threads : threads / 2});
    const Budget building = budget_.part();
    const Budget inferring = building.part({{}, memory, whole_machine ? threads : threads - threads / 2});
    std::future<void> network_side = std::async(std::launch::async, [&] {
      routes_.build(building);
      infer(inferring);
    });
    try {
      count_and_confirm(counting);
    } catch (...) {
      building.stop(StopReason::cancelled);
      network_side.wait();
      throw;
    }
    if (network_side.wait_for(std::chrono::duration<double>(patience_left())) == std::future_status::timeout)
      inferring.stop(StopReason::time_limit);
    network_side.get();
  }

  void count_and_confirm(const Budget& share) {
    routes_.count(share);
    count_seconds_ = share.elapsed_seconds();
    double seconds = std::max(least_minisat_seconds, count_seconds_);
    if (const auto remaining = budget_.remaining_seconds()) seconds = std::min(seconds, *remaining / 4);
    try {
      routes_.confirm(share.part({.seconds = seconds}));
    } catch (const Stopped&) {
      return;  // The count goes unconfirmed.
    }
  }

  void infer(const Budget& share) {
    try {
      share.check();
      routes_.infer(share);
    } catch (const Stopped& stop) {
      why_not_inferred_ = stop.reason();
    } catch (const std::bad_alloc&) {
      why_not_inferred_ = StopReason::memory_limit;
    }
  }

  /// How much longer inference may take, now that the count is known.
  double patience_left() const {
    const double usual = std::max(least_patience_seconds, patience_per_count * count_seconds_);
    const double patience = std::min(patience_.value_or(usual), most_patience_seconds);
    const auto remaining = budget_.remaining_seconds();
    if (!remaining) return patience;
    const double for_fallback = std::min(*remaining / 2, *remaining / 10 + 2 * count_seconds_);
    return std::min(patience, *remaining - for_fallback);
  }

  const Routes& routes_;
  std::optional<double> patience_;
  Budget budget_;
  double count_seconds_ = 0;
  std::optional<StopReason> why_not_inferred_;
};

}  // namespace

void run_routes(const Routes& routes, std::optional<double> patience, bool parallel, const Budget& budget) {
  RouteScheduler(routes, patience, budget.part()).run(parallel);
}

}  // namespace bayesat::engines
