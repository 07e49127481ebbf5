// Cooper's network for a formula, with the elimination order that its default shape follows.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/reductions/cooper.hpp"

namespace bayesat::questions {

/// One greedy order of the formula's variables, gates included.
reductions::EliminationForest elimination_forest(const Formula& formula, const Vocabulary* vocabulary,
                                                 const Budget& budget);

/// Finds the order when the shape needs one and the options bring none.
reductions::CooperNetwork cooper_network(const Formula& formula, reductions::CooperOptions options,
                                         const Budget& budget);

}  // namespace bayesat::questions
