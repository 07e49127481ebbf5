// A Markov chain over runs: single-site Metropolis-Hastings or Gibbs moves, and now and then a fresh run.
#pragma once

#include "bayesat/sample/density_count.hpp"
#include "bayesat/sample/fresh_run.hpp"
#include "bayesat/sample/options.hpp"
#include "bayesat/sample/trace.hpp"

namespace bayesat::sample {

class Chain {
 public:
  /// Gibbs lists a finite support of at most this many values, and makes an MH move on a larger one.
  static constexpr std::uint64_t max_gibbs_values = 1024;

  Chain(const program::Program& program, const Options& options, std::uint64_t seed, const Budget& budget);

  /// Looks for a first run of positive weight, for a bounded time, and returns whether it found one.
  bool start();
  /// The random state that made the first run. Another chain can start from it.
  Random origin() const { return origin_; }
  void start_from(Random origin);

  /// Tunes the strides and the rate of fresh runs, which then stay fixed.
  void warm_up(std::uint64_t moves);
  /// Returns whether the result may have changed.
  bool move();

  const Trace& trace() const { return trace_; }
  const DensityCount& densities() const { return densities_; }
  /// Moves since warm-up that led to another run.
  std::uint64_t changes() const { return changes_; }

 private:
  bool fresh_move();
  bool metropolis_move(Cell& draw);
  bool gibbs_move(Cell& draw);
  bool conjugate_move(Value value);
  Cell& pick();
  bool change(Value value);
  bool accept();
  bool passes(double log_ratio) { return log_ratio >= 0 || random_.unit() < std::exp(log_ratio); }
  void set_fresh_rate(double draws);
  void collect_numbers();

  Options options_;
  program::Graph graph_;
  Random random_;
  Random origin_{0};
  Trace trace_{graph_, random_};
  FreshRun fresh_{graph_};
  DensityCount densities_;
  std::array<std::uint32_t, 2> picks_{};
  double fresh_rate_ = 0;
  bool tuning_ = false;
  std::uint64_t changes_ = 0;
  std::size_t numbers_allowed_ = 0;
};

}  // namespace bayesat::sample
