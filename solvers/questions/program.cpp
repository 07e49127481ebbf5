#include "bayesat/questions/program.hpp"

#include <fmt/core.h>

#include "bayesat/reductions/simplify.hpp"

namespace bayesat::questions {
namespace {

using program::Program;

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
  const reductions::Simplified simpler = reductions::simplify(program, {.most_bits = 4096}, budget);
  // Rewriting may cancel the very term that fails, so the user's own program has its trial in any case.
  bool is_even = has_even_weights(program, options.seed, budget);
  if (simpler.rewrites > 0) {
    if (answers_exactly(simpler.program)) {
      answer.reason = "after simplify, the program has finitely many discrete runs";
      return answer;
    }
    answer.reason += "after simplify, ";
    is_even = has_even_weights(simpler.program, options.seed, budget);
  }
  answer.reason += is_even ? "trial runs have even weights" : "trial runs have uneven weights";
  options.sampler = answer.sampler = is_even ? sample::Sampler::importance : sample::Sampler::gibbs;
  answer.sampled = sample::sample(simpler.rewrites > 0 ? simpler.program : program, options, budget);
  return answer;
}

}  // namespace bayesat::questions
