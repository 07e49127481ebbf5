// Soft evidence as findings, by Pearl's virtual evidence: a likelihood becomes a child that is observed true.
#pragma once

#include "bayesat/reductions/problem.hpp"

namespace bayesat::reductions {

/// Leaves no likelihoods. Every probability with the evidence is divided by the result, which is 1 unless
/// some likelihood exceeds 1.
Rational harden_evidence(NetworkInstance& instance);

/// Throws InputError if the question has none.
const Threshold& required_threshold(const Question& question);

}  // namespace bayesat::reductions
