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

/// One chain's work, or one share of the independent runs.
struct Share {
  std::uint64_t seed = 0;
  std::optional<Tally> tally;
  DensityCount densities;
  std::uint64_t successes = 0;
  double log_unit = impossible;  ///< Of the runs' weights.
  std::optional<Random> origin;
  std::size_t draws = 0;  ///< In the first run.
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
    for (Share& share : shares_) {
      densities.see(share.densities, program_);
      if (share.tally->total > 0) tallies.push_back(&*share.tally);
      sampled_.success_rate += static_cast<double>(share.successes) / static_cast<double>(sampled_.samples);
    }
    if (tallies.empty()) throw NoRunFound(program_);
    summarise(tallies, are_chains, sampled_);
    const auto is_still = [](const Share& share) { return share.successes == 0 && share.draws > 0; };
    if (are_chains && sampled_.doubts.empty() && std::ranges::any_of(shares_, is_still)) {
      sampled_.doubts.emplace_back(
          "a chain is stuck: no move ever changed its run, so the answer cannot be trusted "
          "unless the conditions allow just one run");
    }
    return std::move(sampled_);
  }

 private:
  /// The error of the first share that has one is thrown, whichever thread met its own first.
  void for_each_share(const std::function<void(Share&, const Budget&)>& work) {
    std::vector<std::exception_ptr> errors(shares_.size());
    std::vector<Budget> budgets;
    budgets.reserve(shares_.size());
    for (std::size_t i = 0; i < shares_.size(); ++i) {
      budgets.push_back(budget_.part({.memory = budget_.memory() / shares_.size()}));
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

  void report(std::uint64_t made) {
    if (made % 4096 != 4095) return;
    budget_.report("sampling", static_cast<double>(done_ += 4096) / static_cast<double>(sampled_.samples));
  }

  void run_independently() {
    sampled_.samples = options_.samples.value_or(default_samples);
    for_each_share([&](Share& share, const Budget& budget) { make_runs(share, budget); });
    const double log_unit = std::ranges::max_element(shares_, {}, &Share::log_unit)->log_unit;
    for (Share& share : shares_) {
      if (share.successes > 0) share.tally->rescale(std::exp(share.log_unit - log_unit));
    }
  }

  void make_runs(Share& share, const Budget& budget) {
    Tally& tally = share.tally.emplace(count_for(share), false, options_.keep_samples);
    Random random(share.seed);
    std::optional<program::Graph> graph;
    std::optional<FreshRun> run;
    std::size_t largest_run = 0;
    std::vector<Value> flat;
    for (std::uint64_t made = 0, count = count_for(share); made < count; ++made) {
      // Runs that branch widely leave ever more sites and numbers behind, which no later run needs.
      if (!graph || graph->size() + graph->pool().size() > 200'000 + 8 * largest_run) {
        run.reset();
        run.emplace(graph.emplace(program_, budget));
      }
      report(made);
      const double log_weight = run->make(random);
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

  void run_chains() {
    std::vector<std::unique_ptr<Chain>> chains(shares_.size());
    const auto chain_of = [&](const Share& share) -> auto& { return chains[&share - shares_.data()]; };
    budget_.report("looking for a first run");
    for_each_share([&](Share& share, const Budget& budget) {
      Chain& chain = *(chain_of(share) = std::make_unique<Chain>(program_, options_, share.seed, budget));
      if (chain.start()) share.origin = chain.origin();
      share.draws = chain.trace().heap().size();
    });
    const auto lucky =
        std::ranges::find_if(shares_, [](const Share& share) { return share.origin.has_value(); });
    if (lucky == shares_.end()) throw NoRunFound(program_);
    const std::uint64_t draws = std::ranges::max_element(shares_, {}, &Share::draws)->draws;
    sampled_.samples =
        options_.samples.value_or(std::clamp(20'000 * draws, default_samples, 50 * default_samples));
    const std::uint64_t warm_up = options_.warm_up.value_or(std::max(
        sampled_.samples / shares_.size() / 20, std::min<std::uint64_t>(200 * draws, 2'000'000) + 500));
    sampled_.warm_up = warm_up * shares_.size();
    budget_.report("warming up");
    for_each_share([&](Share& share, const Budget&) {
      const std::unique_ptr<Chain> chain = std::move(chain_of(share));
      if (!share.origin) chain->start_from(*lucky->origin);
      chain->warm_up(warm_up);
      make_moves(*chain, share);
    });
  }

  void make_moves(Chain& chain, Share& share) {
    Tally& tally = share.tally.emplace(sampled_.samples / shares_.size(), true, options_.keep_samples);
    program::NumberPool pool;  // The chain may free the numbers of a run that it has left.
    std::vector<Value> flat;
    const auto read_result = [&] {
      chain.trace().flatten_result(flat);
      if (pool.size() > 0) pool.keep_only({});
      for (Value& value : flat) {
        if (value.kind == Value::Kind::large) value = pool.value(value.exact());
      }
    };
    read_result();
    double stood = 0;
    for (std::uint64_t made = 0, count = count_for(share); made < count; ++made, ++stood) {
      report(made);
      if (!chain.move()) continue;
      if (stood > 0) tally.add(flat, std::exchange(stood, 0));
      read_result();
    }
    tally.add(flat, stood);
    share.successes = chain.changes();
    share.draws = chain.trace().heap().size();
    share.densities = chain.densities();
  }

  const Program& program_;
  const Options& options_;
  const Budget& budget_;
  std::vector<Share> shares_;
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
