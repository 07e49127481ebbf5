// Inference by the definition: the plain twin of every network engine.
#pragma once

#include <functional>

#include "bayesat/base/budget.hpp"
#include "bayesat/network/question.hpp"

namespace bayesat::enumerate {

/// Visits each outcome of positive weight: a state for every vertex, with its joint probability times the
/// evidence's likelihoods. Takes exponential time and polynomial space.
void for_each_outcome(const Network& network, const Evidence& evidence,
                      const std::function<void(const std::vector<State>&, const Rational&)>& visit,
                      const Budget& budget = Budget());

/// Pr(evidence).
Rational probability(const Network& network, const Evidence& evidence, const Budget& budget = Budget());

}  // namespace bayesat::enumerate
