// Formulas are plain values, so one that is built by hand can break its own rules. These throw InputError if
// it does. They take linear time, and every public call starts with one of them.
#pragma once

#include "bayesat/formula/circuit.hpp"
#include "bayesat/formula/counting_problem.hpp"

namespace bayesat {

void validate(const Formula& formula, const Vocabulary* vocabulary = nullptr);
void validate(const CountingProblem& problem);
/// Two for each of so many variables.
void validate_weights(std::span<const Rational> weights, std::uint32_t variables);

}  // namespace bayesat
