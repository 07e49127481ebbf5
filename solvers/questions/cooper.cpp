#include "bayesat/questions/cooper.hpp"

#include <algorithm>

#include "bayesat/formula/validate.hpp"
#include "bayesat/formula/wide_clause.hpp"
#include "bayesat/plan/hypergraph.hpp"

namespace bayesat::questions {

reductions::EliminationForest elimination_forest(const Formula& formula, const Vocabulary* vocabulary,
                                                 const Budget& budget) {
  validate(formula, vocabulary);
  // A wide clause would decide the whole order, though as a chain of ORs it can follow any order cheaply.
  plan::Order order =
      plan::find_order(plan::hypergraph_of(formula, vocabulary, widest_narrow_clause), {}, budget);
  return {std::move(order.sequence), std::move(order.parent)};
}

reductions::CooperNetwork cooper_network(const Formula& formula, reductions::CooperOptions options,
                                         const Budget& budget) {
  validate(formula, options.vocabulary);
  if (options.widest_gate < 2) throw InputError("the widest gate must take at least two inputs");
  if (!options.weights.empty()) validate_weights(options.weights, formula.variables);
  if (std::ranges::any_of(options.weights, [](const Rational& weight) { return weight < 0; }))
    throw InputError("Cooper's network cannot express a negative weight");
  if (!options.forest.sequence.empty()) {
    if (!options.forest.orders(formula.variables))
      throw InputError("the order must list each variable once, and before its parent");
  } else if (options.shape == reductions::Shape::ordered) {
    options.forest = elimination_forest(formula, options.vocabulary, budget);
  }
  return reductions::cooper_network(formula, options);
}

}  // namespace bayesat::questions
