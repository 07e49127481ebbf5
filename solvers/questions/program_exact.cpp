// The exact method: reduce to a network, make sure that no run fails, and ask the engines.
#include <cassert>

#include "bayesat/eliminate/eliminate.hpp"
#include "bayesat/program/exact_weight.hpp"
#include "bayesat/questions/program.hpp"
#include "bayesat/reductions/program/reduce_or_list.hpp"

namespace bayesat::questions {
namespace {

using program::Program;
using reductions::ProgramNetwork;

// Forecasts, in seconds for one thread.
constexpr double worth_listing = 0.5;
constexpr double worth_sampling = 20;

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
      if (made.errors[state]) std::rethrow_exception(made.errors[state]);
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

ProgramNetwork network_to_answer(const Program& program, ExactEffort effort, bool keeps_structure,
                                 const Budget& budget) {
  const bool is_quick = effort == ExactEffort::moderate;
  ProgramNetwork made = reductions::reduce_or_list(program, is_quick, budget);
  const double seconds = keeps_structure ? 0 : forecast(made, budget);
  if (seconds > worth_listing) {
    if (auto few = reductions::listed_network(program, is_quick, budget)) return std::move(*few);
  }
  if (seconds > worth_sampling && is_quick) {
    throw Stopped(StopReason::declined, "its network would take too long");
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
      assert(states[i].probability.lower == states[i].probability.upper);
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
