// The counter works in rounds, each longer than the last. Before each it simplifies and plans for a time in
// proportion to the search so far, so an easy formula pays nothing for what only a hard one needs.
#include "bayesat/search/search.hpp"

#include <algorithm>
#include <cmath>

#include "bayesat/sat/sat.hpp"
#include "bayesat/search/count/bounds.hpp"
#include "bayesat/search/simplify/delegation.hpp"
#include "bayesat/search/simplify/simplify.hpp"
#include "bayesat/search/simplify/switches.hpp"
#include "bayesat/search/tree/decomposition.hpp"
#include "bayesat/search/tree/team.hpp"

namespace bayesat::search {
namespace {

/// For a small formula, before any simplifying or planning: about half a millisecond.
constexpr std::uint64_t first_try_steps = 100'000;
constexpr std::uint64_t round_growth = 3;
// The least that a round takes, for each variable and literal.
constexpr std::uint64_t simplifying_steps_each = 400;
constexpr std::uint64_t planning_steps_each = 100;
constexpr std::uint64_t searching_steps_each = 1000;
/// Up to here a decomposition's cost foretells the search's, so a better one is worth much more.
constexpr double telling_log2_cost = 32;
/// The delegate may take about twice as long as the round that it would save.
constexpr double offered_seconds_per_step = 1e-8;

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
    result_.bounds.lower = ratio(bounds_->lower, denominator_);
    result_.bounds.upper = is_exact() ? result_.bounds.lower : ratio(bounds_->upper, denominator_);
    if (bounds_->lower > 0 || bounds_->upper < 0) result_.satisfiable = true;
    return std::move(result_);
  }

 private:
  void count() {
    tidy(problem_, budget_);
    is_tidy_ = true;
    if (is_decided()) return;
    if (working_bytes() > budget_.memory()) throw Stopped(StopReason::memory_limit);
    if (auto chained = with_nested_clauses_chained(problem_)) {
      read_bounds();  // Those over fewer variables are the tighter.
      tidy(*chained, budget_);
      problem_ = std::move(*chained);
    }
    steps_ = options_.first_round_steps.value_or(first_try_steps);
    if (20 * problem_.size() < steps_) {
      team_.emplace(problem_, Advice{}, options_, 1, search_memory());
      team_->run(steps_, budget_);
    }
    for (; !is_decided(); ++round_) {
      steps_ = 1 + round_growth * steps_;
      // The cache may hold half of the memory by now.
      if (round_ == 0 || 2 * working_bytes() < budget_.memory()) prepare();
      if (is_decided()) return;
      budget_.report("searching");
      steps_ = std::max(steps_, steps_for(searching_steps_each));
      team_->run(steps_, budget_);
    }
  }

  /// Starts the search afresh if the problem or its decomposition has become much better.
  void prepare() {
    // A tree this wide barely steers the search, so a better one is not worth looking for.
    if (is_simplified_ && log2_cost_ > std::max(telling_log2_cost, problem_.formula.variables / 2.0)) return;
    if (!is_simplified_) simplify_further();
    while (problem_.formula.variables > 0) {
      Problem next = problem_;
      split_wide_clauses(next);
      const Decomposition decomposition = plan(next);
      if (hand_over(next, decomposition)) continue;
      if (round_ == 0 || !team_ || is_much_better(next, decomposition))
        restart(std::move(next), decomposition);
      return;
    }
  }

  void simplify_further() {
    budget_.report("simplifying");
    Problem simpler = problem_;  // A stop must leave a whole problem behind, for the bounds.
    is_simplified_ = simplify(simpler, options_, steps_ / 4 + steps_for(simplifying_steps_each), budget_);
    problem_ = std::move(simpler);
  }

  Decomposition plan(const Problem& problem) {
    if (!options_.uses(Technique::decomposition)) return {};
    budget_.report("planning");
    const bool pays = round_ > 0 && round_ < 3 && log2_cost_ < telling_log2_cost;
    const std::uint64_t steps = (pays ? steps_ : steps_ / 10) + steps_for(planning_steps_each);
    return decompose(problem.formula, steps, round_, budget_);
  }

  bool hand_over(const Problem& problem, const Decomposition& decomposition) {
    if (round_ == 0 || !options_.delegate) return false;
    const double seconds = offered_seconds_per_step * static_cast<double>(steps_);
    auto rest = delegate_narrow_components(problem, decomposition, options_.delegate, seconds, budget_);
    if (!rest) return false;
    ++result_.statistics.delegated;
    retire_team();
    problem_ = std::move(*rest);
    return true;
  }

  /// The later the round, the more work a fresh start throws away.
  bool is_much_better(const Problem& problem, const Decomposition& decomposition) const {
    const double margin = log2_cost_ < telling_log2_cost ? 0.3 * std::min(round_, 4U) : 0.07 * log2_cost_;
    return 10 * problem.size() < 9 * team_->instance().problem.size() ||
           decomposition.log2_cost < log2_cost_ - margin;
  }

  void restart(Problem problem, const Decomposition& decomposition) {
    retire_team();
    log2_cost_ = decomposition.log2_cost;
    Advice advice{decomposition.bonus};
    if (!decomposition.order.empty()) {
      result_.statistics.width = decomposition.width;
      problem = renumbered(problem, decomposition.order);
      // Without a witness a branch may cost all that the decomposition allows.
      advice.patience = static_cast<std::uint64_t>(std::exp2(std::min(60.0, log2_cost_ / 2 - 7)));
    }
    if (!options_.uses(Technique::learning)) advice.patience = 0;
    // Each thread has its own copy of the clauses.
    const std::size_t threads =
        std::clamp<std::size_t>(search_memory() / working_bytes(), 1, budget_.threads());
    team_.emplace(std::move(problem), std::move(advice), options_, threads, search_memory());
  }

  void retire_team() {
    result_.statistics.variables = problem_.formula.variables;
    result_.statistics.clauses = problem_.formula.clauses.size();
    if (!team_) return;
    team_->add_to(result_.statistics);
    if (team_->has_model()) result_.satisfiable = true;
    team_.reset();
  }

  std::uint64_t steps_for(std::uint64_t each) const {
    return options_.first_round_steps ? 0 : each * problem_.size();
  }

  /// About the most that simplifying, planning or laying out the problem takes.
  std::size_t working_bytes() const {
    return 400 * std::size_t{problem_.formula.variables} + 80 * problem_.size() +
           100 * problem_.weights.size();
  }

  /// What the program itself, the input and the problem's copies leave.
  std::size_t search_memory() const {
    const std::size_t taken = (std::size_t{24} << 20) + 16 * input_.formula.clauses.items().size() +
                              24 * problem_.size() + 200 * problem_.weights.size();
    return budget_.memory() - std::min(taken, budget_.memory() / 2);
  }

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
    const auto narrow_to = [&](const Interval& other) {
      if (!bounds_) bounds_ = other;
      bounds_ = {std::max(bounds_->lower, other.lower), std::min(bounds_->upper, other.upper)};
    };
    narrow_to(is_tidy_ ? bounds_from_clauses(problem_) : bounds_from_weights(std::move(problem_)));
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
  Problem problem_;  ///< The simplest so far. The team may be at work on an earlier one.
  Integer denominator_;
  bool is_tidy_ = false;
  bool is_simplified_ = false;
  unsigned round_ = 0;
  std::uint64_t steps_ = 0;  ///< Of this round's search.
  std::optional<Team> team_;
  double log2_cost_ = 0;  ///< Of the team's decomposition.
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
  return count_across_switches(formula, options, [&](const Formula& whole, const Options& own) {
    return Counter({whole}, own, budget).run();
  });
}

Bounds trivial_bounds(const CountingProblem& problem) {
  Scaled scaled = scale_to_integers(input_of(problem));
  const Interval bounds = bounds_from_weights(std::move(scaled.problem));
  return {ratio(bounds.lower, scaled.denominator), ratio(bounds.upper, scaled.denominator)};
}

}  // namespace bayesat::search
