// Neither the best plan nor the cost of conditioning is known beforehand, so the two take turns with growing
// allowances. Planning gets a small share, the memo carries over, and the contraction runs as soon as
// conditioning has used up its rent.
#include "bayesat/eliminate/evaluate.hpp"

#include <algorithm>
#include <cmath>

#include "bayesat/eliminate/condition/walker.hpp"
#include "bayesat/eliminate/maximal.hpp"

namespace bayesat::eliminate {
namespace {

/// The first round of conditioning, each later one's growth, and the planning between two rounds.
constexpr double first_round_seconds = 0.01, round_growth = 4, planning_per_round = 0.25,
                 longest_planning = 2;
/// A new order scatters what the memo holds, so it must save this many bits of work.
constexpr double log2_gain_to_reorder = 2;
/// Random formulas: no better order would make so dense and wide a piece fit, or give it useful separators.
constexpr double dense_slenderness = 1.8;
constexpr std::uint32_t hopeless_width = 45;

double slenderness(const Piece& piece, const plan::Order& order) {
  return static_cast<double>(piece.variables.size()) / (order.width + 1);
}

/// Separators come first to the degree that they are small beside the piece; otherwise the clauses decide.
std::vector<double> branching_priorities(const Model& model, const Piece& piece, const plan::Order& order,
                                         std::span<const Fate> fates) {
  const std::vector<std::uint32_t> depths = plan::separator_depths(piece.graph, order);

  const double step = std::clamp(slenderness(piece, order) - 2, 0.0, 8.0);
  std::vector<double> priorities(model.size());
  for (std::size_t i = 0; i < depths.size(); ++i) {
    // No summed variable may be branched on while a maximised one shares its component.
    priorities[piece.variables[i]] = (fates[i] == Fate::maximised ? Signposts::first_rank : 1) *
                                     std::exp2(-step * std::min(depths[i], 40U));
  }
  return priorities;
}

template <class Algebra>
std::optional<typename Algebra::Value> condition(Commons<Algebra>& commons, double seconds, unsigned walkers,
                                                 const Context& context) {
  const Budget team = context.budget.part();

  std::optional<typename Algebra::Value> result;
  context.pool.release();
  context.workers.for_each(walkers, [&](std::size_t) {
    const Context own(context.options, team.part({.memory = context.budget.memory() / 2 / walkers,
                                                  .threads = context.budget.threads() / walkers}));
    std::optional<typename Algebra::Value> value;
    try {
      value = Walker<Algebra>(commons, own).walk(seconds);
    } catch (const Stopped& stopped) {
      team.stop(stopped.reason());
      if (stopped.reason() != StopReason::cancelled) throw;
    }
    team.stop(StopReason::cancelled);
    const std::scoped_lock lock(commons.mutex);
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
  const Piece& piece = whole.piece;
  const Wanted& wanted = whole.wanted;
  const Rates rates = algebra.rates(piece);
  Quote& best = whole.plan(rates, context);
  std::optional<Commons<Algebra>> commons;
  double guiding_work = 0, spent = 0;
  for (double allowance = first_round_seconds;; allowance *= round_growth) {
    context.statistics.width = best.order.width;
    const double rent = rent_seconds(piece, best, context.options) / context.workers.threads() - spent;
    if (rent <= 0) {
      context.budget.report("contracting");
      try {
        commons.reset();
        return std::move(algebra.contract(piece, *best.plan, context)[0][0]);
      } catch (const DoesNotFit&) {
        best.plan.reset();
        continue;
      }
    }
    if (!commons || best.order.log2_work < guiding_work - log2_gain_to_reorder) {
      if (!commons) commons.emplace(model, algebra, context.budget.memory() / 3);
      commons->signposts.reset(branching_priorities(model, piece, best.order, wanted.fates));
      guiding_work = best.order.log2_work;
    }
    // Slices cost about what the plan would, so conditioning gets the same rent before they take over.
    const double sliced_seconds = std::exp2(best.order.log2_work) * rates.seconds_per_multiply_add;
    const bool slicing = !best.plan && piece.mostly_tables() && best.within_reach() &&
                         spent >= sliced_seconds * piece.logic() / 8;
    commons->eager = slicing || context.options.contract_up_to;
    const bool brief = spent == 0 && !context.options.contract_up_to;
    const double seconds = slicing ? rent : std::min(allowance, rent);
    if (auto value =
            condition(*commons, seconds, slicing || brief ? 1 : context.workers.threads(), context)) {
      return std::move(*value);
    }
    spent += seconds;
    if (!best.plan && slenderness(piece, best.order) < dense_slenderness && best.order.width > hopeless_width)
      continue;
    Quote next =
        quote(piece, wanted, rates, std::min(allowance * planning_per_round, longest_planning), context);
    if (next.order.log2_work < best.order.log2_work) best = std::move(next);
  }
}

template Estimate evaluate(const Model&, WholeModel, const Approximate&, const Context&);
template Integer evaluate(const Model&, WholeModel, const Exact&, const Context&);
template Best evaluate(const Model&, WholeModel, const Maximal&, const Context&);

}  // namespace bayesat::eliminate
