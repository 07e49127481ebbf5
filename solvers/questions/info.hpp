// The size of a model, and the cost of the best plan found for it.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/formula/formula.hpp"
#include "bayesat/network/network.hpp"

namespace bayesat::questions {

struct FormulaSizes {
  std::size_t variables = 0;
  std::size_t unused_variables = 0;
  std::size_t clauses = 0;
  std::size_t literals = 0;
  std::size_t longest_clause = 0;
};

struct NetworkSizes {
  std::size_t vertices = 0;
  std::size_t edges = 0;
  std::size_t most_parents = 0;
  std::size_t most_states = 0;
  /// A vertex's Markov blanket is its parents, its children and their other parents, without itself.
  Rational average_blanket;
};

/// Of variable elimination in the best order found.
struct PlanCost {
  std::uint32_t width = 0;  ///< The most variables in one table, less one.
  double log2_largest_table = 0;
  double log2_operations = 0;
};

FormulaSizes sizes(const Formula& formula);
NetworkSizes sizes(const Network& network, const Budget& budget = Budget());

/// For the formula's own graph, with nothing propagated.
PlanCost best_plan(const Formula& formula, const Budget& budget = Budget());
/// For the whole network, as all marginals need it.
PlanCost best_plan(const Network& network, const Budget& budget = Budget());

}  // namespace bayesat::questions
