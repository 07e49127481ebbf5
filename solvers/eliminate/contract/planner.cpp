#include "bayesat/eliminate/contract/planner.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace bayesat::eliminate {
namespace {

constexpr double seconds_per_instruction = 0.4e-6;
constexpr double seconds_per_fresh_byte = 0.5e-9;
constexpr double planning_share = 0.3;
/// What makes a piece long and thin.
constexpr std::size_t long_piece = 2000;
constexpr double log2_thin = 6;
constexpr double never = std::numeric_limits<double>::infinity();

/// The variables that must end the order. Maximised ones need to only if something is summed.
std::vector<std::uint32_t> last_variables(const Wanted& wanted) {
  const bool mixed = !wanted.relaxed && std::ranges::find(wanted.fates, Fate::summed) != wanted.fates.end();
  std::vector<std::uint32_t> last;
  for (const Fate fate : {Fate::maximised, Fate::kept}) {
    for (std::uint32_t variable = 0; variable < wanted.fates.size(); ++variable) {
      if (wanted.fates[variable] == fate && (mixed || fate == Fate::kept)) last.push_back(variable);
    }
  }
  return last;
}

}  // namespace

Quote quote(const Piece& piece, const Wanted& wanted, Rates rates, double effort, const Context& context) {
  const double passes = wanted.marginals.empty() ? 1 : 3;
  const std::vector<std::uint32_t> last = last_variables(wanted);
  plan::Effort spend{effort, planning_share * passes * rates.seconds_per_multiply_add};
  if (wanted.only_if_it_fits) spend.log2_largest_of_use = 30;
  const bool is_long = piece.variables.size() > long_piece;
  if (is_long) spend.log2_largest_to_accept = log2_thin;
  Quote quote{plan::find_order(piece.graph, spend, context.budget, last), std::nullopt, never};
  // A long, thin piece whose numbers grow long is worth a shallow order.
  if (rates.long_numbers && is_long && quote.order.log2_largest <= log2_thin) {
    plan::Order shallow = plan::find_shallow_order(piece.graph, context.budget, last);
    if (shallow.log2_largest <= 9) quote.order = std::move(shallow);
  }
  const double room = static_cast<double>(context.budget.memory()) * 0.7 / rates.bytes_per_entry;
  if (quote.order.log2_largest > std::min({std::log2(room) + 6, 45.0, spend.log2_largest_of_use}))
    return quote;

  Program program = compile(piece, quote.order.sequence, wanted.fates);
  if (!wanted.marginals.empty()) {
    const bool maximises = std::ranges::find(wanted.fates, Fate::maximised) != wanted.fates.end();
    add_marginals(program, wanted.marginals, maximises ? Instruction::Kind::max : Instruction::Kind::sum);
  }
  Plan plan(std::move(program));
  if (plan.cost.peak_entries > room) return quote;
  quote.seconds = plan.cost.multiply_adds * rates.seconds_per_multiply_add +
                  plan.cost.peak_entries * rates.bytes_per_entry * seconds_per_fresh_byte +
                  static_cast<double>(plan.schedule.entries.size()) * seconds_per_instruction;
  quote.plan = std::move(plan);
  return quote;
}

double rent_seconds(const Piece& piece, const Quote& quote, const Options& options) {
  if (!quote.plan) return never;
  const Cost& cost = quote.plan->cost;
  if (options.contract_up_to) return cost.multiply_adds <= *options.contract_up_to ? 0 : never;

  const bool tiny_tables =
      cost.multiply_adds < 2000 * static_cast<double>(quote.plan->schedule.entries.size());
  return tiny_tables || (piece.mostly_tables() && quote.seconds < 0.5) ? 0
                                                                       : quote.seconds * piece.logic() / 4;
}

std::uint32_t best_slice(const Piece& piece, const plan::Order& order,
                         const std::function<bool(std::uint32_t)>& allowed) {
  const std::vector<std::uint32_t>& states = piece.graph.states;
  std::vector<double> share(states.size());
  for (std::size_t i = 0; i < order.sequence.size(); ++i) {
    const std::uint32_t variable = order.sequence[i];
    if (i >= order.separators.size()) {
      share[variable] += static_cast<double>(i);  // The core's best connected variables come last.
      continue;
    }
    double log2_bag = std::log2(states[variable]);
    for (const std::uint32_t other : order.separators[i]) log2_bag += std::log2(states[other]);
    const double weight = std::exp2(log2_bag - order.log2_largest);
    share[variable] += weight;
    for (const std::uint32_t other : order.separators[i]) share[other] += weight;
  }
  std::uint32_t best = absent;
  for (std::uint32_t variable = 0; variable < states.size(); ++variable) {
    if (allowed(variable) && (best == absent || share[variable] > share[best])) best = variable;
  }
  return best;
}

}  // namespace bayesat::eliminate
