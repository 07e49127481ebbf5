// The exact method: reduce to a network, make sure that no run fails, and ask the engines.
#include "bayesat/eliminate/eliminate.hpp"
#include "bayesat/program/exact_weight.hpp"
#include "bayesat/program/interpreter.hpp"
#include "bayesat/questions/program.hpp"

namespace bayesat::questions {
namespace {

using program::Program;
using reductions::ProgramNetwork;

using reductions::Unreduced;

/// A quick round comes first, so that a program with few runs does not wait for a reduction that fails.
struct ExactRound {
  reductions::ReductionLimits reduction;
  std::size_t listed_steps;
};
constexpr std::array<ExactRound, 2> full_rounds{{{{.in_recursion = 4e5}, 1'000'000}, {{}, 5'000'000}}};
constexpr std::array<ExactRound, 2> moderate_rounds{{{{1e6, 4e7, 4e5}, 1'000'000}, {{1e6, 4e7, 6e6}, 0}}};
constexpr std::size_t steps_if_endless = 30'000;

// Forecasts, in seconds for one thread.
constexpr double worth_listing = 0.5;
constexpr double worth_sampling = 20;

/// The engines fill a function's table in, with an entry for each of its states in each row.
double filled_entries(const Network& network) {
  double entries = 0;
  for (const Node& node : network.nodes) {
    const auto* function = std::get_if<Function>(node.rule.get());
    if (function != nullptr) entries += static_cast<double>(function->results.size()) * node.state_count();
  }
  return entries;
}

double forecast(const ProgramNetwork& made, const Budget& budget) {
  Evidence evidence{made.findings};
  // A likelihood keeps the result and its ancestors in the plan.
  evidence.likelihoods.push_back({made.result, std::vector<Rational>(made.outcomes.size(), 1)});
  evidence.likelihoods[0].weights[0] = 2;
  return eliminate::price(made.network, evidence, budget).exact_seconds;
}

/// The states of a vertex that have positive probability.
std::vector<std::size_t> possible_states(const ProgramNetwork& made, const Findings& given, Vertex vertex,
                                         const Budget& budget) {
  const auto states = marginals(made.network, {given}, {&vertex, 1}, {}, budget).front();
  std::vector<std::size_t> possible;
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (states[i].probability.upper > 0) possible.push_back(i);
  }
  return possible;
}

void check_runs(const ProgramNetwork& made, const Budget& budget) {
  if (made.status) {
    for (const std::size_t state : possible_states(made, {}, *made.status, budget)) {
      if (made.troubles[state]) std::rethrow_exception(made.troubles[state]);
    }
  }
  if (!made.densities) return;
  const std::vector<std::size_t> states = possible_states(made, made.findings, *made.densities, budget);
  for (const std::size_t state : states) {
    const std::int64_t first = made.density_counts[states[0]];
    if (made.density_counts[state] != first) {
      program::refuse_densities(made.reading, first, made.density_counts[state]);
    }
  }
}

std::optional<ProgramNetwork> listed(const Program& program, std::size_t steps, const Budget& budget) {
  try {
    return reductions::table_network(program::enumerate_runs(program, steps, budget));
  } catch (const Stopped& stop) {
    if (stop.reason() != StopReason::declined) throw;
    return std::nullopt;
  }
}

/// A recursion may end, or values may be few, for a reason that the reduction cannot see; then runs are
/// listed.
ProgramNetwork reduce_or_list(const Program& program, std::span<const ExactRound> rounds,
                              const Budget& budget) {
  try {
    ProgramNetwork made = reductions::program_network(program, rounds[0].reduction, budget);
    reductions::convolve(made, budget);
    if (filled_entries(made.network) > 2 * rounds[0].reduction.all_tables) throw Unreduced::too_large();
    return made;
  } catch (const Unreduced& unreduced) {
    const bool is_endless = unreduced.cause() == Unreduced::Cause::endless;
    if (auto made = listed(program, is_endless ? steps_if_endless : rounds[0].listed_steps, budget))
      return std::move(*made);
    if (unreduced.cause() != Unreduced::Cause::recursion || rounds.size() == 1) throw;
  }
  return reduce_or_list(program, rounds.subspan(1), budget);
}

ProgramNetwork network_to_answer(const Program& program, ExactEffort effort, bool keeps_structure,
                                 const Budget& budget) {
  const auto& rounds = effort == ExactEffort::full ? full_rounds : moderate_rounds;
  ProgramNetwork made = reduce_or_list(program, rounds, budget);
  const double seconds = keeps_structure ? 0 : forecast(made, budget);
  if (seconds > worth_listing) {
    if (auto few = listed(program, rounds[0].listed_steps, budget)) return std::move(*few);
  }
  if (seconds > worth_sampling && effort == ExactEffort::moderate) {
    throw Stopped(StopReason::declined, "its network would take too long; --method exact tries all the same");
  }
  try {
    check_runs(made, budget);
  } catch (const ImpossibleEvidence&) {
    throw program::NoPositiveRun(program);
  }
  return made;
}

void add_moments(ExactAnswer& answer) {
  Rational mean;
  Rational square;
  for (const auto& [outcome, mass] : answer.table) {
    if (!outcome.is_scalar() || outcome.is_boolean() != answer.table.begin()->first.is_boolean()) return;
    mean += mass * outcome.leaves[0];
    square += mass * outcome.leaves[0] * outcome.leaves[0];
  }
  answer.variance = square - mean * mean;
  answer.mean = mean;
}

}  // namespace

ProgramNetwork program_network(const Program& program, const Budget& budget) {
  return network_to_answer(program, ExactEffort::full, true, budget);
}

ExactAnswer run_exactly(const Program& program, InferOptions options, const Budget& budget,
                        ExactEffort effort) {
  const ProgramNetwork made = network_to_answer(program, effort, options.check, budget);
  options.exact = true;
  ExactAnswer answer{.was_listed = made.is_table};
  try {
    const auto states = marginals(made.network, {made.findings}, {&made.result, 1}, options, budget).front();
    for (std::size_t i = 0; i < states.size(); ++i) {
      if (states[i].probability.lower > 0)
        answer.table[made.outcomes[i].value()] = states[i].probability.lower;
      answer.engines_agree = answer.engines_agree && states[i].engines_agree();
    }
  } catch (const ImpossibleEvidence&) {
    throw program::NoPositiveRun(program);
  }
  add_moments(answer);
  return answer;
}

}  // namespace bayesat::questions
