// A program's answer: exact where that is possible, and sampled otherwise.
#pragma once

#include "bayesat/questions/infer.hpp"
#include "bayesat/reductions/program_network.hpp"
#include "bayesat/sample/sample.hpp"

namespace bayesat::questions {

/// The network of a finite program in which no run fails. Throws Stopped to decline, or the failure.
reductions::ProgramNetwork program_network(const program::Program& program, const Budget& budget = Budget());

struct ExactAnswer {
  program::ExactTable table;
  /// Of a number, or of a boolean as 0 or 1.
  std::optional<Rational> mean;
  std::optional<Rational> variance;
  bool was_listed = false;    ///< Run by run, since the reduction gave up.
  bool engines_agree = true;  ///< If the options ask for a check.
};

enum class ExactEffort {
  moderate,  ///< Declines what would take much longer than sampling.
  full,
};

ExactAnswer run_exactly(const program::Program& program, InferOptions options = {},
                        const Budget& budget = Budget(), ExactEffort effort = ExactEffort::full);

struct AutomaticAnswer {
  std::optional<ExactAnswer> exact;
  std::optional<sample::Sampled> sampled;
  sample::Sampler sampler = sample::Sampler::gibbs;
  std::string reason;
};

/// Exact if that does not decline. Otherwise simplifies, and samples by importance if a trial shows even
/// weights, or by Gibbs. The choice depends on the program and the seed, never on the clock.
AutomaticAnswer run_automatically(const program::Program& program, sample::Options options,
                                  const InferOptions& exact_options = {}, const Budget& budget = Budget());

}  // namespace bayesat::questions
