// Counting by the definition: the plain twin of every model counter.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/formula/counting_problem.hpp"

namespace bayesat::enumerate {

struct ModelCount {
  Rational count;
  bool satisfiable = false;  ///< Of the clauses: weights can bring the count of a satisfiable formula to 0.
};

/// Tries every assignment. Takes exponential time and polynomial space, and throws Stopped.
ModelCount count(const CountingProblem& problem, const Budget& budget = Budget());

/// The number of models.
Integer count(const Formula& formula, const Budget& budget = Budget());

}  // namespace bayesat::enumerate
