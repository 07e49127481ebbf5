// Each chain, or share of the runs, has its own graph and its own seed, so threads share nothing and their
// number changes no sample.
#include "bayesat/sample/sample.hpp"

#include <algorithm>
#include <atomic>

#include "bayesat/base/workers.hpp"
#include "bayesat/program/deep.hpp"
#include "bayesat/sample/chain.hpp"
#include "bayesat/sample/summary.hpp"

namespace bayesat::sample {
namespace {

using program::Program;

constexpr std::uint64_t default_samples = 400'000;

/// 20,000 for each draw, unless that would take more than some seconds.
std::uint64_t default_moves(Chain& pilot, std::uint64_t draws) {
  const std::uint64_t before = pilot.work();
  const std::uint64_t trial = 4 * draws + 100;
  pilot.warm_up(trial);
  const double work_per_move = static_cast<double>(pilot.work() - before) / static_cast<double>(trial);
  const std::uint64_t wanted = std::max(20'000 * draws, default_samples);
  const std::uint64_t fewest = std::min<std::uint64_t>(4000 * std::max<std::uint64_t>(draws, 1), 20'000'000);
  return std::clamp(static_cast<std::uint64_t>(3e8 / std::max(work_per_move, 1.0)), fewest, wanted);
}

/// For a chain of this many moves: 200 rounds, unless they are long, and at least a twentieth of it.
std::uint64_t default_warm_up(std::uint64_t draws, std::uint64_t moves) {
  return std::max(moves / 20, std::min(200 * draws, std::max<std::uint64_t>(moves, 2'000'000)) + 500);
}

/// One chain's work, or one share of the independent runs.
struct Share {
  std::uint64_t seed = 0;
  std::optional<Tally> tally;
  DensityCount densities;
  double successes = 0;
  double log_unit = impossible;  ///< Of the runs' weights.
  bool found_start = true;
  std::uint64_t readings = 0;  ///< Times that a chain looked at its result.
  std::size_t draws = 0;       ///< In the last run.
};

class Job {
 public:
  Job(const Program& program, const Options& options, const Budget& budget)
      : program_(program), options_(options), budget_(budget) {
    Random seeds(options.seed);
    shares_.resize(std::min<std::uint64_t>(options.chains, options.samples.value_or(default_samples)));
    for (Share& share : shares_) share.seed = seeds.next();
  }

  Sampled run() {
    const bool are_chains = options_.sampler != Sampler::importance;
    are_chains ? run_chains() : run_independently();
    DensityCount densities;
    std::vector<Tally*> tallies;
    double readings = 0;
    for (Share& share : shares_) {
      densities.see(share.densities, program_);
      readings += static_cast<double>(share.readings);
      if (share.tally->total > 0) tallies.push_back(&*share.tally);
      sampled_.success_rate += share.successes / static_cast<double>(sampled_.samples);
    }
    if (tallies.empty()) throw NoRunFound(program_);
    const bool is_seldom_read = are_chains && readings < fewest_effective_samples;
    sampled_.effective_samples = is_seldom_read ? readings : static_cast<double>(sampled_.samples);
    summarise(tallies, are_chains, sampled_);
    if (are_chains && sampled_.doubts.empty()) doubt_stuck_chains();
    return std::move(sampled_);
  }

 private:
  /// For what the samples themselves cannot show.
  void doubt_stuck_chains() {
    const auto is_still = [](const Share& share) { return share.successes == 0 && share.draws > 0; };
    if (shares_.size() > 1 && std::ranges::count(shares_, true, &Share::found_start) < 2) {
      sampled_.doubts.emplace_back(
          "only one chain found a run that meets the conditions, and the others started there too. They "
          "would agree even if they were stuck, so the answer cannot be trusted. Clamp more of the "
          "conditions, or use more chains");
    } else if (std::ranges::any_of(shares_, is_still)) {
      sampled_.doubts.emplace_back(
          "a chain is stuck: no move ever changed its run, so the answer cannot be trusted "
          "unless the conditions allow just one run");
    }
  }

  /// A graph reckons with one evaluator, and a chain has two.
  Budget part_of_budget() const {
    const std::size_t at_once = std::min<std::size_t>(shares_.size(), budget_.threads());
    const std::size_t evaluators = options_.sampler == Sampler::importance ? 1 : 2;
    return budget_.part({.memory = budget_.memory() / (evaluators * at_once)});
  }

  /// The error of the first share that has one is thrown, whichever thread met its own first.
  void for_each_share(const std::function<void(Share&, const Budget&)>& work) {
    std::vector<std::exception_ptr> errors(shares_.size());
    std::vector<Budget> budgets;
    budgets.reserve(shares_.size());
    for (std::size_t i = 0; i < shares_.size(); ++i) {
      budgets.push_back(part_of_budget());
    }
    Workers(budget_.threads()).for_each(shares_.size(), [&](std::size_t i) {
      try {
        budgets[i].check();
        program::on_new_stack([&] { work(shares_[i], budgets[i]); });
      } catch (...) {
        errors[i] = std::current_exception();
        for (const Budget& later : std::span(budgets).subspan(i)) later.stop(StopReason::cancelled);
      }
    });
    for (const std::exception_ptr& error : errors) {
      if (error) std::rethrow_exception(error);
    }
  }

  std::uint64_t count_for(const Share& share) const {
    const auto position = static_cast<std::uint64_t>(&share - shares_.data());
    return (sampled_.samples + shares_.size() - 1 - position) / shares_.size();
  }

  void report(std::uint64_t before, std::uint64_t after) {
    constexpr std::uint64_t unit = 16'384;
    if (after / unit == before / unit) return;
    const auto done = static_cast<double>(done_ += (after / unit - before / unit) * unit);
    budget_.report("sampling", std::min(done / static_cast<double>(sampled_.samples), 1.0));
  }

  /// Fewer than usual if they would take more than some seconds.
  std::uint64_t default_runs() const {
    program::Graph graph(program_, part_of_budget());
    Random random(options_.seed);
    FreshRun run(graph, random);
    std::uint64_t runs = 0;
    std::uint64_t steps = 0;
    for (; runs < 64 && steps < 50'000; ++runs, steps += graph.steps()) run.make();
    return std::clamp<std::uint64_t>(50'000'000 * runs / steps, 4000, default_samples);
  }

  void run_independently() {
    sampled_.samples =
        options_.samples ? *options_.samples : program::on_new_stack([&] { return default_runs(); });
    for_each_share([&](Share& share, const Budget& budget) { make_runs(share, budget); });
    const double log_unit = std::ranges::max_element(shares_, {}, &Share::log_unit)->log_unit;
    for (Share& share : shares_) {
      if (share.successes > 0) share.tally->rescale(std::exp(share.log_unit - log_unit));
    }
  }

  void make_runs(Share& share, const Budget& budget) {
    Tally& tally = share.tally.emplace(count_for(share), 0, options_.keep_samples);
    Random random(share.seed);
    std::optional<program::Graph> graph;
    std::optional<FreshRun> run;
    std::size_t largest_run = 0;
    std::vector<Value> flat;
    for (std::uint64_t made = 0, count = count_for(share); made < count; ++made) {
      // Runs that branch widely leave ever more sites and numbers behind, which no later run needs.
      if (!graph || graph->size() + graph->pool().size() > 200'000 + 8 * largest_run) {
        run.reset();
        run.emplace(graph.emplace(program_, budget), random);
      }
      report(made, made + 1);
      const double log_weight = run->make();
      largest_run = std::max(largest_run, graph->steps());
      if (log_weight == impossible) continue;
      share.densities.see(run->densities(), run->cells());
      ++share.successes;
      if (log_weight > share.log_unit + 20)
        tally.rescale(std::exp(std::exchange(share.log_unit, log_weight) - log_weight));
      run->flatten_result(flat);
      tally.add(flat, log_weight == share.log_unit ? 1 : std::exp(log_weight - share.log_unit));
    }
  }

  /// A chain holds the whole unfolded story, so no more of them live at once than there are threads.
  void run_chains() {
    budget_.report("looking for a first run");
    std::unique_ptr<Chain> pilot;
    std::vector<Value> first_run;
    const Share* lucky = shares_.data();
    program::on_new_stack([&] {
      for (; !(pilot = started_chain(*lucky, part_of_budget())); ++lucky) {
        if (lucky == &shares_.back()) throw NoRunFound(program_);
      }
      first_run = pilot->trace().script();
      size_job(*pilot);
    });
    budget_.report("warming up");
    for_each_share([&](Share& share, const Budget& budget) {
      std::unique_ptr<Chain> chain = &share == lucky  ? std::move(pilot)
                                     : &share > lucky ? started_chain(share, budget)
                                                      : nullptr;
      if (!chain) {
        share.found_start = false;
        chain = std::make_unique<Chain>(program_, options_, share.seed, budget);
        chain->start_with(first_run);
      }
      chain->warm_up(sampled_.warm_up / shares_.size());
      make_moves(*chain, share);
    });
  }

  std::unique_ptr<Chain> started_chain(const Share& share, const Budget& budget) const {
    auto chain = std::make_unique<Chain>(program_, options_, share.seed, budget);
    return chain->start() ? std::move(chain) : nullptr;
  }

  void size_job(Chain& pilot) {
    const std::uint64_t draws = pilot.trace().heap().size();
    sampled_.samples = options_.samples ? *options_.samples : default_moves(pilot, draws);
    sampled_.warm_up =
        options_.warm_up.value_or(default_warm_up(draws, sampled_.samples / shares_.size())) * shares_.size();
    std::vector<Value> result;
    pilot.flatten_result(result);
    // More batches estimate the error better, but each number in the result keeps its own.
    batches_ = result.size() <= 100 ? 1024 : 128;
  }

  void make_moves(Chain& chain, Share& share) {
    Tally& tally = share.tally.emplace(sampled_.samples / shares_.size(), batches_, options_.keep_samples);
    program::NumberPool pool;  // The chain may free the numbers of a run that it has left.
    std::vector<Value> flat;
    const auto read_result = [&] {
      chain.flatten_result(flat);
      if (pool.size() > 0) pool.keep_only({});
      for (Value& value : flat) {
        if (value.kind == Value::Kind::large) value = pool.value(value.exact());
      }
    };
    read_result();
    // Reading a long result after each move would cost far more than the moves.
    const std::uint64_t spacing = flat.size() / 2 + 1;
    const std::uint64_t count = count_for(share);
    std::uint64_t moves = 0;
    for (std::uint64_t made = 0, since = 0; made < count; made = std::min(moves, count)) {
      bool may_differ = false;
      while (moves < made + spacing) {
        const Chain::Step step = chain.advance();
        moves += step.moves;
        may_differ = may_differ || step.may_change_result;
      }
      ++share.readings;
      if (may_differ) {
        if (made > since) tally.add(flat, static_cast<double>(made - since));
        since = made;
        read_result();
      }
      if (moves >= count) tally.add(flat, static_cast<double>(count - since));
      report(made, moves);
    }
    share.successes =
        static_cast<double>(count) * static_cast<double>(chain.changes()) / static_cast<double>(moves);
    share.draws = chain.trace().heap().size();
    share.densities = chain.densities();
  }

  const Program& program_;
  const Options& options_;
  const Budget& budget_;
  std::vector<Share> shares_;
  std::uint64_t batches_ = 0;
  std::atomic<std::uint64_t> done_ = 0;
  Sampled sampled_;
};

}  // namespace

NoRunFound::NoRunFound(const Program& program)
    : InputError(
          {program.file},
          "found no run with positive weight: the conditions are impossible, or too unlikely to meet by "
          "chance. A condition that clamps a draw is met far more easily than a plain test") {}

Sampled sample(const Program& program, const Options& options, const Budget& budget) {
  try {
    return Job(program, options, budget).run();
  } catch (const program::Fault& fault) {  // A result that no double can hold.
    program.refuse(*program.body->parts.back(), fault.what());
  }
}

}  // namespace bayesat::sample
