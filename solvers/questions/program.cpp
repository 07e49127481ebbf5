#include "bayesat/questions/program.hpp"

#include <fmt/core.h>

#include "bayesat/program/interpreter.hpp"
#include "bayesat/reductions/simplify.hpp"

namespace bayesat::questions {
namespace {

using program::Program;

/// A recursion may end for a reason that the reduction cannot see; then its few runs can be listed.
reductions::ProgramNetwork reduce_or_list(const Program& program, const Budget& budget) {
  try {
    return reductions::program_network(program, budget);
  } catch (const reductions::EndlessBranching& endless) {
    try {
      return reductions::table_network(program::enumerate_runs(program, 30'000, budget));
    } catch (const Stopped& stop) {
      if (stop.reason() != StopReason::declined) throw;
    }
    throw;
  }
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

bool has_even_weights(const Program& program, std::uint64_t seed, const Budget& budget) {
  constexpr std::uint64_t trials = 400;
  try {
    const sample::Options trial{
        .sampler = sample::Sampler::importance, .samples = trials, .chains = 1, .seed = ~seed};
    return sample::sample(program, trial, budget).effective_samples >= trials / 10.0;
  } catch (const sample::NoRunFound&) {
    return false;
  }
}

}  // namespace

reductions::ProgramNetwork program_network(const Program& program, const Budget& budget) {
  reductions::ProgramNetwork made = reduce_or_list(program, budget);
  if (!made.status) return made;
  const auto states = marginals(made.network, {}, {&*made.status, 1}, {}, budget).front();
  for (std::size_t i = 0; i < states.size(); ++i) {
    if (made.troubles[i] && states[i].probability.upper > 0) std::rethrow_exception(made.troubles[i]);
  }
  return made;
}

ExactAnswer run_exactly(const Program& program, InferOptions options, const Budget& budget) {
  const reductions::ProgramNetwork made = program_network(program, budget);
  options.exact = true;
  ExactAnswer answer{.vertices = made.network.size()};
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

AutomaticAnswer run_automatically(const Program& program, sample::Options options,
                                  const InferOptions& exact_options, const Budget& budget) {
  AutomaticAnswer answer;
  try {
    answer.exact = run_exactly(program, exact_options, budget);
    answer.reason = "the program has finitely many discrete runs";
    return answer;
  } catch (const Stopped& stop) {
    if (stop.reason() != StopReason::declined) throw;
    answer.reason = fmt::format("exact declines ({}); ", stop.what());
  }
  const reductions::Simplified simpler = reductions::simplify(program, {.most_bits = 4096}, budget);
  // A rewritten program has no lines to point at, so errors are found on the user's own.
  bool is_even = has_even_weights(program, options.seed, budget);
  const bool rewrites = simpler.rewrites > 0 && has_even_weights(simpler.program, options.seed, budget);
  if (rewrites) answer.reason += "after simplify, ";
  is_even = is_even || rewrites;
  answer.reason += is_even ? "trial runs have even weights" : "trial runs have uneven weights";
  options.sampler = answer.sampler = is_even ? sample::Sampler::importance : sample::Sampler::gibbs;
  answer.sampled = sample::sample(rewrites ? simpler.program : program, options, budget);
  return answer;
}

}  // namespace bayesat::questions
