// The randomised machine that puts TI in PP, run for real: how often it accepts, by inference and by trial,
// and how many runs it would take to trust their majority.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/base/random.hpp"
#include "bayesat/reductions/problem.hpp"

namespace bayesat::lecture {

struct Votes {
  Integer runs;  ///< Odd.
  /// Whether no fewer will do, by the binomial distribution. Otherwise it is Hoeffding's bound.
  bool least = false;
};

/// Runs whose majority is right with probability at least `confidence`, which is below 1, for a machine that
/// accepts with this probability. Nothing when that is 1/2, for then no number will do.
std::optional<Votes> votes_needed(const Rational& acceptance, const Rational& confidence);

struct MachineRun {
  Rational acceptance;
  bool above = false;  ///< The answer to the question.
  std::uint64_t accepted = 0;
};

/// For a TI or STI question. Throws InputError for TI with impossible evidence, and Stopped.
MachineRun run_machine(reductions::NetworkInstance instance, std::uint64_t runs, std::uint64_t seed,
                       const Budget& budget = Budget());

}  // namespace bayesat::lecture
