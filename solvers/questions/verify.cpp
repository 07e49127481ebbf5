#include "bayesat/questions/verify.hpp"

#include <algorithm>
#include <future>

#include "bayesat/base/machine.hpp"
#include "bayesat/questions/cooper.hpp"
#include "bayesat/reductions/weighted_encoding.hpp"

namespace bayesat::questions {
namespace {

constexpr double least_patience_seconds = 10;
constexpr double patience_per_count = 4;
constexpr double least_minisat_seconds = 1;
/// Both engines are done with a formula this short before a thread has started.
constexpr std::size_t literals_worth_a_thread = 100;

/// One verification. The network's side and the formula's side write to different members of the result.
class Check {
 public:
  Check(const Formula& formula, const VerifyOptions& options, const Budget& budget)
      : formula_(formula), options_(options), budget_(budget) {
    const std::size_t gates = options.vocabulary != nullptr ? options.vocabulary->gates.size() : 0;
    if (gates > 0) flattened_ = to_cnf(formula, options.vocabulary->gates);
    result_.assignments = power_of_two(formula.variables - gates);
    result_.models = {0, result_.assignments};
  }

  Verification run() && {
    try {
      const bool worth_a_thread = formula_.clauses.items().size() >= literals_worth_a_thread;
      budget_.threads() > 1 && worth_a_thread ? side_by_side() : in_turn();
      if (!result_.probability) fall_back();
    } catch (const Stopped& stop) {
      result_.stopped = stop.reason();
    }
    return std::move(result_);
  }

 private:
  const Formula& cnf() const { return flattened_ ? *flattened_ : formula_; }

  void in_turn() {
    count(budget_);
    confirm(budget_);
    build_network(budget_);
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
      build_network(building);
      infer(inferring);
    });
    try {
      count(counting);
      confirm(counting);
    } catch (...) {
      building.stop(StopReason::cancelled);
      network_side.wait();
      throw;
    }
    if (network_side.wait_for(std::chrono::duration<double>(patience_left())) ==
        std::future_status::timeout) {
      inferring.stop(StopReason::time_limit);
    }
    network_side.get();
  }

  void count(const Budget& share) {
    const search::Result counted = options_.verifiers.count(cnf(), share);
    result_.models = {counted.bounds.lower, std::min(counted.bounds.upper, Rational(result_.assignments))};
    if (counted.stopped) throw Stopped(*counted.stopped);
    count_seconds_ = share.elapsed_seconds();
  }

  /// Some formulas are easier to count than for MiniSat to solve, and those go unconfirmed.
  void confirm(const Budget& share) {
    double seconds = std::max(least_minisat_seconds, count_seconds_);
    if (const auto remaining = budget_.remaining_seconds()) seconds = std::min(seconds, *remaining / 4);
    try {
      result_.satisfiable = options_.verifiers.solve(cnf(), share.part({.seconds = seconds})).has_value();
    } catch (const Stopped&) {
      result_.satisfiable.reset();
    }
  }

  void build_network(const Budget& share) {
    cooper_ = cooper_network(formula_, {.shape = options_.shape, .vocabulary = options_.vocabulary}, share);
    result_.vertices = cooper_.network.size();
    for (const Node& node : cooper_.network.nodes) result_.edges += node.parents.size();
  }

  void infer(const Budget& share) {
    try {
      share.check();
      result_.probability =
          options_.verifiers.infer(cooper_.network, cooper_.evidence(), share, &result_.inference);
    } catch (const Stopped& stop) {
      result_.fallback = stop.reason();
    } catch (const std::bad_alloc&) {
      result_.fallback = StopReason::memory_limit;
    }
  }

  /// How much longer eliminate may take, now that the count is known.
  double patience_left() const {
    const double patience =
        options_.patience.value_or(std::max(least_patience_seconds, patience_per_count * count_seconds_));
    const auto remaining = budget_.remaining_seconds();
    if (!remaining) return patience;
    const double for_fallback = std::min(*remaining / 2, *remaining / 10 + 2 * count_seconds_);
    return std::min(patience, *remaining - for_fallback);
  }

  void fall_back() {
    budget_.check();
    const auto encoding = reductions::weighted_encoding(cooper_.network, cooper_.evidence());
    result_.probability = search::count(encoding.problem, {}, budget_).value();
  }

  const Formula& formula_;
  std::optional<Formula> flattened_;
  const VerifyOptions& options_;
  const Budget& budget_;
  reductions::CooperNetwork cooper_;
  double count_seconds_ = 0;
  Verification result_;
};

}  // namespace

Verifiers::Infer Verifiers::inferring_with(const eliminate::Options& options) {
  return [options](const Network& network, const Evidence& evidence, const Budget& budget,
                   eliminate::Statistics* statistics) {
    return eliminate::probability(network, evidence, options, budget, statistics);
  };
}

Verifiers::Count Verifiers::counting_with(search::Options options) {
  options.delegate = nullptr;
  options.threshold.reset();
  return [options = std::move(options)](const Formula& formula, const Budget& budget) {
    return search::count(formula, options, budget);
  };
}

std::string_view Verification::method() const {
  if (fallback) return "search on the network's weighted encoding";
  const bool conditioned = inference.branches > 0;
  if (inference.contractions == 0)
    return conditioned ? "conditioning on the network" : "simplification of the network alone";
  return conditioned ? "conditioning and variable elimination on the network"
                     : "variable elimination on the network";
}

Verification verify(const Formula& formula, const VerifyOptions& options, const Budget& budget) {
  return Check(formula, options, budget.part()).run();
}

}  // namespace bayesat::questions
