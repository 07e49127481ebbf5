// Neither the best plan nor the cost of conditioning is known beforehand, so the two take turns with growing
// rounds. Planning gets a small share, the cache carries over, and the contraction runs as soon as
// conditioning has used up its share of the contraction's time.
#include "bayesat/eliminate/evaluate.hpp"

#include <algorithm>
#include <cmath>

#include "bayesat/eliminate/condition/conditioner.hpp"
#include "bayesat/eliminate/maximal.hpp"

namespace bayesat::eliminate {
namespace {

/// The first round of conditioning, each later one's growth, and the planning between two rounds.
constexpr double first_round_seconds = 0.01, round_growth = 4, planning_per_round = 0.25,
                 longest_planning = 2;
/// A new order scatters what the cache holds, so it must save this many bits of work.
constexpr double log2_gain_to_reorder = 2;
/// Random formulas: no better order would make so dense and wide a subproblem fit, or give it useful
/// separators.
constexpr double dense_slenderness = 1.8;
constexpr std::uint32_t hopeless_width = 45;

double slenderness(const Subproblem& subproblem, const plan::Order& order) {
  return static_cast<double>(subproblem.variables.size()) / (order.width + 1);
}

/// Separators come first to the degree that they are small beside the subproblem; otherwise the clauses
/// decide.
std::vector<double> branching_priorities(const Model& model, const Subproblem& subproblem,
                                         const plan::Order& order, std::span<const Role> roles) {
  const std::vector<std::uint32_t> depths = plan::separator_depths(subproblem.graph, order);

  const double step = std::clamp(slenderness(subproblem, order) - 2, 0.0, 8.0);
  std::vector<double> priorities(model.size());
  for (std::size_t i = 0; i < depths.size(); ++i) {
    // No summed variable may be branched on while a maximised one shares its component.
    priorities[subproblem.variables[i]] = (roles[i] == Role::maximised ? BranchingHints::first_rank : 1) *
                                          std::exp2(-step * std::min(depths[i], 40U));
  }
  return priorities;
}

template <class Algebra>
std::optional<typename Algebra::Value> condition(SharedSearch<Algebra>& shared, double seconds,
                                                 unsigned threads, const Context& context) {
  const Budget team = context.budget.part();

  std::optional<typename Algebra::Value> result;
  context.pool.release();
  context.workers.for_each(threads, [&](std::size_t) {
    const Context own(context.options, team.part({.memory = context.budget.memory() / 2 / threads,
                                                  .threads = context.budget.threads() / threads}));
    std::optional<typename Algebra::Value> value;
    try {
      value = Conditioner<Algebra>(shared, own).walk(seconds);
    } catch (const Stopped& stopped) {
      team.stop(stopped.reason());
      if (stopped.reason() != StopReason::cancelled) throw;
    }
    team.stop(StopReason::cancelled);
    const std::scoped_lock lock(shared.mutex);
    context.statistics.add_work(own.statistics);
    if (value) result = std::move(value);
  });
  if (!result) context.budget.check();
  return result;
}

}  // namespace

template <class Algebra>
typename Algebra::Value evaluate(const Model& model, WholeModel whole, const Algebra& algebra,
                                 const Context& context) {
  if (model.impossible()) return {};
  const Subproblem& subproblem = whole.subproblem;
  const Wanted& wanted = whole.wanted;
  const Rates rates = algebra.rates(subproblem);
  PricedPlan& best = whole.plan(rates, context);
  std::optional<SharedSearch<Algebra>> shared;
  double guiding_work = 0, spent = 0;
  for (double round = first_round_seconds;; round *= round_growth) {
    context.statistics.width = best.order.width;
    const double allowance =
        conditioning_seconds(subproblem, best, context.options) / context.workers.threads() - spent;
    if (allowance <= 0) {
      context.budget.report("contracting");
      try {
        shared.reset();
        return std::move(algebra.contract(subproblem, *best.plan, context)[0][0]);
      } catch (const DoesNotFit&) {
        best.plan.reset();
        continue;
      }
    }
    if (!shared || best.order.log2_work < guiding_work - log2_gain_to_reorder) {
      if (!shared) shared.emplace(model, algebra, context.budget.memory() / 3);
      shared->hints.reset(branching_priorities(model, subproblem, best.order, wanted.roles));
      guiding_work = best.order.log2_work;
    }
    // Slices cost about what the plan would, so conditioning gets the same share before they take over.
    const double sliced_seconds = std::exp2(best.order.log2_work) * rates.seconds_per_multiply_add;
    const bool slicing = !best.plan && subproblem.mostly_tables() && best.within_reach() &&
                         spent >= sliced_seconds * subproblem.logic() / 8;
    shared->eager = slicing || context.options.contract_up_to;
    const bool brief = spent == 0 && !context.options.contract_up_to;
    const double seconds = slicing ? allowance : std::min(round, allowance);
    if (auto value = condition(*shared, seconds, slicing || brief ? 1 : context.workers.threads(), context)) {
      return std::move(*value);
    }
    spent += seconds;
    if (!best.plan && slenderness(subproblem, best.order) < dense_slenderness &&
        best.order.width > hopeless_width)
      continue;
    PricedPlan next =
        make_plan(subproblem, wanted, rates, std::min(round * planning_per_round, longest_planning), context);
    if (next.order.log2_work < best.order.log2_work) best = std::move(next);
  }
}

template Estimate evaluate(const Model&, WholeModel, const Approximate&, const Context&);
template Integer evaluate(const Model&, WholeModel, const Exact&, const Context&);
template Best evaluate(const Model&, WholeModel, const Maximal&, const Context&);

}  // namespace bayesat::eliminate
