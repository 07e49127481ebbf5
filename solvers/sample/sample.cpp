// The work is divided into streams: the chains, or as many shares of the independent runs. Each has its own
// graph and its own seed, so threads share nothing and their number changes no sample.
#include "bayesat/sample/sample.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <ranges>

#include "bayesat/base/workers.hpp"
#include "bayesat/program/deep.hpp"
#include "bayesat/sample/probe.hpp"
#include "bayesat/sample/tally.hpp"

namespace bayesat::sample {
namespace {

using program::Program;

constexpr std::uint64_t default_samples = 400'000;
constexpr std::uint64_t default_rounds = 20'000;

/// What chains do by default when the default rounds would be slow, in the units of Chain::work().
struct ChainEffort {
  double work;
  std::uint64_t fewest_rounds;
  std::uint64_t warm_up_rounds;
};
/// Some seconds.
constexpr ChainEffort full_effort{3e8, 4000, 200};
/// About a second. It is tried first on a trace, where a move on a long recursion may touch all the rest.
constexpr ChainEffort quick_effort{3e7, 400, 20};

/// A missed run that would have this share of all the weight shows that independent runs are too few.
constexpr double heaviest_missed_share = 0.05;

struct Stream {
  std::uint64_t seed = 0;
  std::uint64_t samples = 0;  ///< So far.
  std::optional<Tally> tally;
  DensityCount densities;

  // Of a chain.
  bool found_start = true;
  bool is_still = false;
  bool has_left_start = false;
  Script resting_run;  ///< Its draws' values, if it is still.
  bool has_tiny_draw = false;
  bool has_overflowed = false;
  std::uint64_t readings = 0;  ///< Times that it looked at its result.
  ProbeFindings findings;

  // Of independent runs.
  double log_unit = impossible;  ///< Of the weights.
  double heaviest = impossible;
  Random heaviest_maker{0};
  double least_chance = 1;
  /// Likelihoods aside, the weight of the runs that met the conditions, and of the heaviest that failed by
  /// luck.
  double met = 0;
  double log_failed = impossible;
};

Script values_of(Chain& chain) {
  Script values;
  for (const Cell* draw : chain.draws()) values.push_back(*chain.value(*draw));
  return values;
}

class Sampling {
 public:
  Sampling(const Program& program, const Options& options, const Budget& budget, Script* run)
      : program_(program), options_(options), budget_(budget), script_(run != nullptr ? *run : own_script_) {
    Random seeds(options.seed);
    streams_.resize(std::min<std::uint64_t>(options.chains, options.samples.value_or(default_samples)));
    for (Stream& stream : streams_) stream.seed = seeds.next();
    sampled_.sampler = options.sampler;
  }

  bool may_hurry = false;  ///< Set it to allow the quick effort. It stays set only if that was used.
  bool is_trial = false;   ///< Only the effective samples are wanted.

  Sampled run() {
    try {
      are_chains() ? run_chains() : run_independently();
    } catch (const Stopped& stop) {
      if (is_trial || !summarise_streams()) throw;
      throw stop.with(std::move(sampled_));
    } catch (const program::Fault& fault) {  // A number that no double can hold.
      program_.refuse(*program_.body->parts.back(), fault.what());
    }
    if (!summarise_streams()) throw NoRunFound(program_);
    try {
      if (sampled_.doubts.empty() && !is_trial) are_chains() ? check_chains() : check_runs();
    } catch (const Stopped& stop) {
      throw stop.with(std::move(sampled_));
    }
    return std::move(sampled_);
  }

 private:
  bool are_chains() const { return options_.sampler != Sampler::importance; }

  /// Returns false if there are no samples. After a stop, chains that have barely begun are left out.
  bool summarise_streams() {
    const Stream& longest = *std::ranges::max_element(streams_, {}, &Stream::samples);
    log_unit_ = std::ranges::max_element(streams_, {}, &Stream::log_unit)->log_unit;
    DensityCount densities;
    std::vector<Tally*> tallies;
    sampled_.samples = 0;
    for (Stream& stream : streams_) {
      if (!stream.tally || (are_chains() && 2 * stream.samples < longest.samples)) continue;
      densities.see(stream.densities, program_);
      sampled_.samples += stream.samples;
      readings_ += static_cast<double>(stream.readings);
      if (stream.tally->total == 0) continue;
      are_chains() ? stream.tally->match_batches(*longest.tally)
                   : stream.tally->rescale(std::exp(stream.log_unit - log_unit_));
      total_ += stream.tally->total;
      if (stream.tally->total > 0) tallies.push_back(&*stream.tally);
    }
    if (tallies.empty()) return false;
    const bool is_seldom_read = are_chains() && readings_ < fewest_effective_samples;
    sampled_.effective_samples = is_seldom_read ? readings_ : static_cast<double>(sampled_.samples);
    summarise(tallies, sampled_);
    return true;
  }

  void doubt(std::string why) {
    if (sampled_.doubts.empty()) sampled_.doubts.push_back(std::move(why));
  }

  /// Widens each error by what one more run, with this share of the weight, would do to the mean. Returns
  /// whether that is far more than the error was.
  bool allow_for(const MissedRun& run, double share) {
    bool is_decisive = false;
    for (std::size_t i = 0; run.result.size() == sampled_.components.size() && i < run.result.size(); ++i) {
      Statistics& statistics = sampled_.components[i].statistics;
      const double shift = share * std::abs(run.result[i] - statistics.mean);
      const double error =
          statistics.variance > 0 ? statistics.standard_error : 10 * error_of_unseen(readings_);
      is_decisive = is_decisive || shift > 3 * error;
      statistics.standard_error = std::max(statistics.standard_error, shift);
    }
    return is_decisive;
  }

  /// For what the samples themselves cannot show.
  void check_chains() {
    if (streams_.size() > 1 && std::ranges::count(streams_, true, &Stream::found_start) < 2) {
      doubt(
          "only one chain found a run that meets the conditions, and the others started there too, so they "
          "would agree even if they were stuck. Clamp more of the conditions, or use more chains");
    }
    for (const auto& [unreached, unmoved, missed, has_likelier_combination] :
         std::views::transform(streams_, &Stream::findings)) {
      if (unreached != nullptr) {
        doubt(fmt::format(
            "a chain is stuck: the draw on line {} has a value that it never reached, and that it does not "
            "leave once it is put there, so the probability of that value is unknown",
            unreached->line));
      }
      if (unmoved != nullptr) {
        doubt(
            fmt::format("a chain is stuck: it never accepted a move of the draw on line {}", unmoved->line));
      }
      if (has_likelier_combination) {
        doubt(
            "a chain is stuck: there are far likelier runs, but several draws would have to change at once "
            "to reach them. Use importance sampling");
      }
      for (const MissedRun& run : missed) {
        if (!allow_for(run, std::min(std::exp(run.log_weight), 1 / readings_))) continue;
        doubt("a rare value that the chains never tried would change the mean. Use importance sampling");
      }
    }
    if (std::ranges::any_of(streams_,
                            [](const Stream& one) { return one.has_tiny_draw && one.has_overflowed; })) {
      doubt(
          "a draw comes so near 0 that other numbers pass the range of doubles, and the chains had to leave "
          "such "
          "runs out. Work with its logarithm, or give it a less vague prior");
    }
    if (std::ranges::any_of(streams_, &Stream::is_still) && !have_met_at_one_run()) {
      doubt("a chain is stuck: no move ever changed its run");
    }
  }

  /// Readings may leave one run nearly all the weight. Chains that came to it from elsewhere are not stuck.
  bool have_met_at_one_run() const {
    constexpr std::size_t fewest_arrivals = 4;
    std::size_t arrivals = 0;
    for (const Stream& stream : streams_) {
      if (!stream.is_still || stream.resting_run != streams_.front().resting_run) return false;
      arrivals += stream.has_left_start ? 1 : 0;
    }
    return arrivals >= fewest_arrivals;
  }

  void check_runs() {
    constexpr double fewest_visits = 10;
    double met = 0;
    for (const Stream& stream : streams_) met += stream.met;
    for (const Stream& stream : streams_) {
      if (stream.least_chance * static_cast<double>(sampled_.samples) < fewest_visits) {
        doubt("the runs are too few to have drawn every rare value. Use more samples");
      }
      if (std::exp(stream.log_failed) > heaviest_missed_share * met) {
        doubt(
            "only runs with rare values met the conditions, though others might. Use gibbs, or more samples");
      }
    }
    if (!sampled_.doubts.empty() || script_.empty()) return;
    for (const MissedRun& run : program::on_new_stack([&] { return missed_runs(); })) {
      const double share = std::exp(run.log_weight - log_unit_) / total_;
      allow_for(run, std::min(share, 1.0));
      if (share <= heaviest_missed_share) continue;
      doubt(
          "a value of some draw has runs that are far heavier than any that came up by chance, so its "
          "probability is unknown. Use more samples");
    }
  }

  std::vector<MissedRun> missed_runs() const {
    Chain chain(program_, {.fresh_runs = false, .compiles = false}, options_.seed, budget_);
    chain.start_with(script_);
    return probe_runs(chain, RareValueProposal(rare_draws_, even_share_), sampled_.samples);
  }

  /// A graph reckons with one evaluator, and a chain has two.
  Budget part_of_budget() const {
    const std::size_t at_once = std::min<std::size_t>(streams_.size(), budget_.threads());
    return budget_.part({.memory = budget_.memory() / ((are_chains() ? 2 : 1) * at_once)});
  }

  /// The error of the first stream that has one is thrown, whichever thread met its own first.
  void for_each_stream(const std::function<void(Stream&, const Budget&)>& work) {
    std::vector<std::exception_ptr> errors(streams_.size());
    std::vector<Budget> budgets;
    budgets.reserve(streams_.size());
    for (std::size_t i = 0; i < streams_.size(); ++i) budgets.push_back(part_of_budget());
    Workers(budget_.threads()).for_each(streams_.size(), [&](std::size_t i) {
      try {
        budgets[i].check();
        program::on_new_stack([&] { work(streams_[i], budgets[i]); });
      } catch (...) {
        errors[i] = std::current_exception();
        for (const Budget& later : std::span(budgets).subspan(i)) later.stop(StopReason::cancelled);
      }
    });
    for (const std::exception_ptr& error : errors) {
      if (error) std::rethrow_exception(error);
    }
  }

  std::size_t position_of(const Stream& stream) const {
    return static_cast<std::size_t>(&stream - streams_.data());
  }
  std::uint64_t count_for(const Stream& stream) const {
    return (sampled_.samples + streams_.size() - 1 - position_of(stream)) / streams_.size();
  }

  void report(std::uint64_t before, std::uint64_t after) {
    constexpr std::uint64_t unit = 16'384;
    if (after / unit == before / unit) return;
    const auto done = static_cast<double>(done_ += (after / unit - before / unit) * unit);
    budget_.report("sampling", std::min(done / static_cast<double>(sampled_.samples), 1.0));
  }

  /// A few runs tell how many draws have rare values, and how many runs can be made in some seconds.
  void plan_runs() {
    program::Graph graph(program_, part_of_budget());
    Random random(options_.seed);
    FreshRun run(graph, random);
    std::uint64_t runs = 0;
    std::uint64_t steps = 0;
    for (; runs < 64 && steps < 50'000; ++runs, steps += graph.steps()) {
      RareValueProposal counter(SIZE_MAX / 2);  // It leaves every draw as it is.
      run.proposal = &counter;
      run.make();
      rare_draws_ = std::max(rare_draws_, counter.run.draws);
    }
    sampled_.samples = options_.samples.value_or(
        std::clamp<std::uint64_t>(50'000'000 * runs / steps, 4000, default_samples));
    // Even runs cost time, so a program gets them only if some combination is far less likely than in those.
    constexpr double far_less_likely = 0.05;
    for (runs = steps = 0; runs < 256 && steps < 50'000 && even_share_ == 0; ++runs, steps += graph.steps()) {
      RareValueProposal even(0, 1);
      run.proposal = &even;
      run.make();
      if (even.run.small_draws > 1 && even.run.log_even_ratio() < std::log(far_less_likely))
        even_share_ = 1.0 / 8;
    }
  }

  void run_independently() {
    program::on_new_stack([&] { plan_runs(); });
    for_each_stream([&](Stream& stream, const Budget& budget) { make_runs(stream, budget); });
    const Stream& best = *std::ranges::max_element(streams_, {}, &Stream::heaviest);
    if (best.heaviest == impossible || (is_trial && even_share_ == 0)) return;
    program::Graph graph(program_, budget_);
    Random random = best.heaviest_maker;
    RareValueProposal proposal(rare_draws_, even_share_);
    FreshRun run(graph, random);
    run.proposal = &proposal;
    script_ = program::on_new_stack([&] { return run.script(); }).value();
  }

  void make_runs(Stream& stream, const Budget& budget) {
    Tally& tally = stream.tally.emplace(count_for(stream), 0, options_.keep_samples);
    Random random(stream.seed);
    RareValueProposal proposal(rare_draws_, even_share_);
    std::optional<program::Graph> graph;
    std::optional<FreshRun> run;
    std::size_t largest_run = 0;
    std::vector<Value> flat;
    for (const std::uint64_t count = count_for(stream); stream.samples < count; ++stream.samples) {
      // Runs that branch widely leave ever more sites and numbers behind, which no later run needs.
      if (!graph || graph->size() + graph->pool().size() > 200'000 + 8 * largest_run) {
        run.reset();
        run.emplace(graph.emplace(program_, budget), random).proposal = &proposal;
      }
      report(stream.samples, stream.samples + 1);
      const Random maker = random;
      proposal.run = {};
      const double log_likelihood = run->make();
      const double log_ratio = proposal.log_ratio();
      largest_run = std::max(largest_run, graph->steps());
      if (log_likelihood == impossible) {
        if (proposal.run.has_unlisted_draw) stream.log_failed = std::max(stream.log_failed, log_ratio);
        continue;
      }
      const double log_weight = log_likelihood + log_ratio;
      stream.met += log_ratio == 0 ? 1 : std::exp(log_ratio);
      stream.densities.see(run->densities(), run->cells());
      if (log_weight > stream.heaviest) {
        stream.heaviest = log_weight;
        stream.heaviest_maker = maker;
        if (log_weight > stream.log_unit + 20) {
          tally.rescale(std::exp(std::exchange(stream.log_unit, log_weight) - log_weight));
        }
      }
      run->flatten_result(flat);
      tally.add(flat, log_weight == stream.log_unit ? 1 : std::exp(log_weight - stream.log_unit));
    }
    stream.least_chance = proposal.least_chance;
  }

  /// A chain holds the whole unfolded story, so no more of them live at once than there are threads.
  void run_chains() {
    budget_.report("looking for a first run");
    std::unique_ptr<Chain> pilot;
    Script first_run;
    const Stream* first = streams_.data();
    program::on_new_stack([&] {
      for (; !(pilot = started_chain(*first, part_of_budget(), script_)); ++first) {
        if (first == &streams_.back()) throw NoRunFound(program_);
      }
      first_run = pilot->trace().script();
      plan_chains(*pilot);
    });
    budget_.report("warming up");
    for_each_stream([&](Stream& stream, const Budget& budget) {
      std::unique_ptr<Chain> chain = &stream == first  ? std::move(pilot)
                                     : &stream > first ? started_chain(stream, budget)
                                                       : nullptr;
      stream.found_start = chain != nullptr;
      if (!chain) chain = started_chain(stream, budget, first_run);
      const Script start = values_of(*chain);
      chain->warm_up(sampled_.warm_up / streams_.size());
      make_moves(*chain, stream);
      stream.is_still = chain->changes() == 0 && !chain->trace().heap().empty();
      if (stream.is_still) stream.resting_run = values_of(*chain);
      stream.has_left_start = stream.resting_run != start;
      stream.has_overflowed = chain->has_overflowed();
      stream.densities = chain->densities();
      stream.findings = probe_chain(*chain, stream.samples, position_of(stream), streams_.size());
    });
  }

  std::unique_ptr<Chain> started_chain(const Stream& stream, const Budget& budget,
                                       const Script& at = {}) const {
    auto chain = std::make_unique<Chain>(program_, options_, stream.seed, budget);
    if (!at.empty()) chain->start_with(at);
    return !at.empty() || chain->start() ? std::move(chain) : nullptr;
  }

  void plan_chains(Chain& pilot) {
    const std::uint64_t draws = pilot.trace().heap().size();
    may_hurry = may_hurry && !options_.samples && pilot.compiled() == nullptr;
    if (options_.samples) {
      sampled_.samples = *options_.samples;
    } else {
      const std::uint64_t before = pilot.work();
      const std::uint64_t trial = 4 * draws + 100;
      pilot.warm_up(trial);
      const double work =
          std::max(static_cast<double>(pilot.work() - before) / static_cast<double>(trial), 1.0);
      const auto moves_for = [&](const ChainEffort& effort) {
        const std::uint64_t fewest =
            std::clamp<std::uint64_t>(effort.fewest_rounds * draws, 4000, 20'000'000);
        return std::clamp(static_cast<std::uint64_t>(effort.work / work), fewest,
                          std::max(default_rounds * draws, default_samples));
      };
      may_hurry = may_hurry && moves_for(quick_effort) < moves_for(full_effort);
      sampled_.samples = moves_for(may_hurry ? quick_effort : full_effort);
    }
    // Some rounds, unless they are very long, and a twentieth of the chain, unless that is.
    const std::uint64_t moves = sampled_.samples / streams_.size();
    const std::uint64_t in_rounds = (may_hurry ? quick_effort : full_effort).warm_up_rounds * draws;
    const std::uint64_t warm_up =
        std::max(std::min(moves / 20, 100'000 + 5 * in_rounds),
                 std::min(in_rounds, std::max<std::uint64_t>(moves, 2'000'000)) + 500);
    sampled_.warm_up = options_.warm_up.value_or(warm_up) * streams_.size();
    std::vector<Value> result;
    pilot.flatten_result(result);
    // More batches estimate the error better, but each number in the result keeps its own.
    batches_ = result.size() <= 100 ? 1024 : 128;
  }

  void make_moves(Chain& chain, Stream& stream) {
    Tally& tally = stream.tally.emplace(sampled_.samples / streams_.size(), batches_, options_.keep_samples);
    program::NumberPool pool;  // The chain may free the numbers of a run that it has left.
    std::vector<Value> flat;
    const auto read_result = [&] {
      chain.flatten_result(flat);
      if (pool.size() > 0) pool.keep_only({});
      for (Value& value : flat) {
        if (value.kind == Value::Kind::large) value = pool.value(value.exact());
      }
    };
    std::uint64_t made = 0;
    const auto count_result = [&] {
      if (made > stream.samples) tally.add(flat, static_cast<double>(made - stream.samples));
      stream.samples = made;
    };
    read_result();
    // Reading a long result after each move would cost far more than the moves.
    const std::uint64_t spacing = flat.size() / 2 + 1;
    const std::uint64_t count = count_for(stream);
    constexpr std::uint64_t notes = 64;
    try {
      for (std::uint64_t moves = 0, next_note = 0; made < count; made = std::min(moves, count)) {
        bool may_differ = false;
        while (moves < made + spacing) {
          const Chain::Step step = chain.advance();
          moves += step.moves;
          may_differ = may_differ || step.may_change_result;
        }
        ++stream.readings;
        if (may_differ) {
          count_result();
          read_result();
        }
        if (moves < next_note) continue;
        stream.has_tiny_draw |= note_values(chain);
        report(next_note - std::min(next_note, count / notes), next_note);
        next_note += count / notes;
      }
    } catch (const Stopped&) {
      count_result();
      throw;
    }
    count_result();
  }

  const Program& program_;
  const Options& options_;
  const Budget& budget_;
  Script own_script_;
  Script& script_;
  std::vector<Stream> streams_;
  std::size_t batches_ = 0;
  std::size_t rare_draws_ = 0;  ///< In a typical run.
  double even_share_ = 0;
  std::atomic<std::uint64_t> done_ = 0;
  Sampled sampled_;
  // Over all streams.
  double readings_ = 0;
  double log_unit_ = 0;
  double total_ = 0;
};

}  // namespace

NoRunFound::NoRunFound(const Program& program)
    : InputError(
          {program.file},
          "found no run with positive weight: the conditions are impossible, or too unlikely to meet by "
          "chance. A condition that clamps a draw is met far more easily than a plain test") {}

Sampled sample(const Program& program, const Options& options, const Budget& budget, Script* run) {
  if (options.chains == 0 || options.samples == 0U) throw InputError("a sampler needs a chain and a sample");
  Sampling first(program, options, budget, run);
  first.may_hurry = options.sampler != Sampler::importance;
  Sampled sampled = first.run();
  const bool is_final = !first.may_hurry || sampled.doubts.empty() || sampled.has_heavy_tail;
  return is_final ? std::move(sampled) : Sampling(program, options, budget, run).run();
}

double trial_efficiency(const Program& program, std::uint64_t runs, std::uint64_t seed, const Budget& budget,
                        Script* run) {
  const Options options{.sampler = Sampler::importance, .samples = runs, .chains = 1, .seed = seed};
  Sampling trial(program, options, budget, run);
  trial.is_trial = true;
  try {
    return trial.run().effective_samples / static_cast<double>(runs);
  } catch (const NoRunFound&) {
    return 0;
  } catch (const TooLarge&) {
    return 0;
  }
}

}  // namespace bayesat::sample
