// The counter works in rounds, each longer than the last. Before each it simplifies and plans for a time in
// proportion to the search so far, so an easy formula pays nothing for what only a hard one needs.
#include "bayesat/search/search.hpp"

#include <algorithm>
#include <cstdio>

#include "bayesat/sat/sat.hpp"
#include "bayesat/search/bounds.hpp"
#include "bayesat/search/decomposition.hpp"
#include "bayesat/search/simplify.hpp"
#include "bayesat/search/switches.hpp"
#include "bayesat/search/team.hpp"
#include "bayesat/search/tune.hpp"

namespace bayesat::search {
namespace {

class Counter {
 public:
  Counter(const Input& input, const Options& options, const Budget& budget)
      : input_(input), options_(options), budget_(budget) {}

  Result run() {
    Scaled scaled = scale_to_integers(input_);
    problem_ = std::move(scaled.problem);
    denominator_ = std::move(scaled.denominator);
    try {
      count();
      settle_satisfiability();
    } catch (const Stopped& stopped) {
      result_.stopped = stopped.reason();
      read_bounds();
    }
    retire_team();
    result_.bounds = {ratio(bounds_->lower, denominator_), 0};
    result_.bounds.upper = is_exact() ? result_.bounds.lower : ratio(bounds_->upper, denominator_);
    if (bounds_->lower > 0 || bounds_->upper < 0) result_.satisfiable = true;
    return std::move(result_);
  }

 private:
  void count() {
    tidy(problem_, budget_);
    is_tidy_ = true;
    if (is_decided()) return;
    std::uint64_t steps =
        options_.first_round_steps.value_or(TUNE(first, 100'000) + TUNE(first_per, 0) * problem_.size());
    if (problem_.size() * 20 < steps) {
      start_team({}, 1);
      team_->run(steps, budget_);
    }
    steps += options_.first_round_steps ? 1 : TUNE(second_per, 100) * problem_.size();
    for (std::uint64_t round = 0; !is_decided(); ++round) {
      steps *= TUNE(growth, 4);
      prepare(steps, round);
      if (is_decided()) return;
      budget_.report("searching");
      team_->run(steps * TUNE(search_share, 8), budget_);
      if (TUNE(verbose, 0)) {
        Statistics s;
        team_->add_to(s);
        fprintf(stderr, "%.4f searched %lu: decisions %lu conflicts %lu hits %lu tables %lu\n",
                budget_.elapsed_seconds(), steps * TUNE(search_share, 8), s.decisions, s.conflicts,
                s.cache_hits, s.truth_tables);
      }
    }
  }

  /// Starts the search afresh if the problem or its decomposition has become much better.
  void prepare(std::uint64_t steps, std::uint64_t round) {
    if (!is_simplified_) {
      budget_.report("simplifying");
      Problem simpler = problem_;
      is_simplified_ = simplify(simpler, options_, steps * TUNE(simplify_share, 1.0), budget_);
      problem_ = std::move(simpler);
      if (problem_.formula.variables == 0) return;
    }
    Problem next = problem_;
    split_wide_clauses(next);
    Decomposition decomposition;
    if (options_.uses(Technique::decomposition)) {
      budget_.report("planning");
      const double t = budget_.elapsed_seconds();
      decomposition = decompose(next.formula, steps * TUNE(plan_share, 0.5), round, budget_);
      if (TUNE(verbose, 0))
        fprintf(stderr, "%.4f (plan %.4f) vars %u clauses %zu size %zu width %u cost %.1f minbonus %g\n",
                budget_.elapsed_seconds(), budget_.elapsed_seconds() - t, next.formula.variables,
                next.formula.clauses.size(), next.size(), decomposition.width, decomposition.log2_cost,
                std::ranges::min(decomposition.bonus));
    }
    const bool is_smaller = team_ && next.size() < TUNE(smaller, 0.9) * team_->instance().problem.size();
    const bool is_narrower = decomposition.log2_cost < log2_cost_ * TUNE(narrower, 0.93);
    if (round > 0 && !is_smaller && !is_narrower) return;
    if (TUNE(verbose, 0)) fprintf(stderr, "restart\n");
    log2_cost_ = decomposition.log2_cost;
    if (!decomposition.order.empty()) {
      result_.statistics.width = decomposition.width;
      next = renumbered(next, decomposition.order);
    }
    retire_team();
    team_.emplace(std::move(next), std::move(decomposition.bonus), options_, budget_.threads(), memory());
  }

  void start_team(std::vector<float> bonus, unsigned threads) {
    team_.emplace(problem_, std::move(bonus), options_, threads, memory());
  }

  void retire_team() {
    result_.statistics.variables = problem_.formula.variables;
    result_.statistics.clauses = problem_.formula.clauses.size();
    if (!team_) return;
    team_->add_to(result_.statistics);
    if (team_->has_model()) result_.satisfiable = true;
    team_.reset();
  }

  std::size_t memory() const { return budget_.memory(); }

  bool is_exact() const { return bounds_ && bounds_->lower == bounds_->upper; }

  bool is_decided() {
    if (problem_.formula.variables == 0) {
      bounds_ = {problem_.scale, problem_.scale};
    } else if (team_ && team_->finished()) {
      const Integer count = team_->count() * team_->instance().problem.scale;
      bounds_ = {count, count};
    } else if (options_.threshold) {
      read_bounds();
      const Integer threshold = options_.threshold->get_num() * denominator_;
      return bounds_->lower * options_.threshold->get_den() > threshold ||
             bounds_->upper * options_.threshold->get_den() <= threshold;
    }
    return is_exact();
  }

  void read_bounds() {
    if (!is_tidy_) problem_.formula.clauses = {};
    const auto narrow_to = [&](const Interval& other) {
      if (!bounds_) bounds_ = other;
      bounds_ = {std::max(bounds_->lower, other.lower), std::min(bounds_->upper, other.upper)};
    };
    Interval from_clauses = bounds_from_clauses(problem_);
    if (!is_tidy_) from_clauses = from_clauses * Interval{0, 1};
    narrow_to(from_clauses);
    if (team_) narrow_to(bounds_from_search(team_->instance(), team_->jobs()));
  }

  /// Weights of 0, or of both signs, can bring the count of a satisfiable formula to 0.
  void settle_satisfiability() {
    if (!is_exact() || bounds_->lower != 0) return;
    const auto is_positive = [](const Rational& weight) { return weight > 0; };
    result_.satisfiable = input_.weights != nullptr && !std::ranges::all_of(*input_.weights, is_positive) &&
                          sat::solve(input_.formula, budget_).has_value();
  }

  const Input& input_;
  const Options& options_;
  const Budget& budget_;
  Problem problem_;
  Integer denominator_;
  bool is_tidy_ = false;
  bool is_simplified_ = false;
  double log2_cost_ = 0;
  std::optional<Team> team_;
  std::optional<Interval> bounds_;
  Result result_;
};

Input input_of(const CountingProblem& problem) {
  return {problem.formula, problem.weights ? &*problem.weights : nullptr,
          problem.shown ? &*problem.shown : nullptr};
}

}  // namespace

const Rational& Result::value() const {
  if (stopped) throw Stopped(*stopped);
  return bounds.lower;
}

Result count(const CountingProblem& problem, const Options& options, const Budget& budget) {
  if (!problem.weights && !problem.shown) return count(problem.formula, options, budget);
  return Counter(input_of(problem), options, budget).run();
}

Result count(const Formula& formula, const Options& options, const Budget& budget) {
  if (auto result = count_across_switch(formula, options, budget)) return std::move(*result);
  return Counter({formula}, options, budget).run();
}

Bounds trivial_bounds(const CountingProblem& problem) {
  Scaled scaled = scale_to_integers(input_of(problem));
  scaled.problem.formula.clauses = {};
  const Interval bounds = bounds_from_clauses(scaled.problem) * Interval{0, 1};
  return {ratio(bounds.lower, scaled.denominator), ratio(bounds.upper, scaled.denominator)};
}

}  // namespace bayesat::search
