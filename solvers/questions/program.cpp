#include "bayesat/questions/program.hpp"

#include <fmt/core.h>

#include "bayesat/reductions/simplify.hpp"

namespace bayesat::questions {
namespace {

using program::Program;

/// Nothing if no rewrite applies, or if the exact arithmetic would cost more than sampling.
std::optional<Program> simplified(const Program& program, const Budget& budget) {
  try {
    reductions::Simplified made =
        reductions::simplify(program, {.most_bits = 1 << 16, .most_work = 200}, budget);
    if (made.rewrites > 0) return std::move(made.program);
  } catch (const Stopped& stop) {
    if (stop.reason() != StopReason::declined) throw;
  }
  return std::nullopt;
}

bool has_even_weights(const Program& program, std::uint64_t seed, const Budget& budget,
                      std::uint64_t trials = 400) {
  try {
    const sample::Options trial{
        .sampler = sample::Sampler::importance, .samples = trials, .chains = 1, .seed = ~seed};
    return sample::sample(program, trial, budget).effective_samples >= static_cast<double>(trials) / 10;
  } catch (const sample::NoRunFound&) {
    return false;
  } catch (const sample::TooLarge&) {
    return false;
  }
}

}  // namespace

AutomaticAnswer run_automatically(const Program& program, sample::Options options,
                                  const InferOptions& exact_options, const Budget& budget) {
  AutomaticAnswer answer;
  const auto answers_exactly = [&](const Program& version) {
    try {
      answer.exact = run_exactly(version, exact_options, budget, ExactEffort::moderate);
    } catch (const Stopped& stop) {
      if (stop.reason() != StopReason::declined) throw;
      if (answer.reason.empty()) answer.reason = fmt::format("exact declines ({}); ", stop.what());
    }
    return answer.exact.has_value();
  };
  if (answers_exactly(program)) {
    answer.reason = "the program has finitely many discrete runs";
    return answer;
  }
  const std::optional<Program> simpler = simplified(program, budget);
  if (simpler) {
    has_even_weights(program, options.seed, budget,
                     16);  // For its errors: a rewrite may cancel a term that fails.
    if (answers_exactly(*simpler)) {
      answer.reason = "after simplify, the program has finitely many discrete runs";
      return answer;
    }
    answer.reason += "after simplify, ";
  }
  const Program& sampled = simpler ? *simpler : program;
  if (has_even_weights(sampled, options.seed, budget)) {
    try {
      options.sampler = answer.sampler = sample::Sampler::importance;
      answer.sampled = sample::sample(sampled, options, budget);
      answer.reason += "trial runs have even weights";
      return answer;
    } catch (const sample::TooLarge&) {  // NOLINT(bugprone-empty-catch): a chain keeps away from such runs.
    }
  }
  answer.reason += "trial runs have uneven weights";
  options.sampler = answer.sampler = sample::Sampler::gibbs;
  answer.sampled = sample::sample(sampled, options, budget);
  return answer;
}

}  // namespace bayesat::questions
