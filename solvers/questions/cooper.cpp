#include "bayesat/questions/cooper.hpp"

#include "bayesat/formula/wide_clause.hpp"
#include "bayesat/plan/hypergraph.hpp"

namespace bayesat::questions {

reductions::EliminationForest elimination_forest(const Formula& formula, const Vocabulary* vocabulary,
                                                 const Budget& budget) {
  // A wide clause would decide the whole order, though as a chain of ORs it can follow any order cheaply.
  plan::Order order =
      plan::find_order(plan::hypergraph_of(formula, vocabulary, widest_narrow_clause), {}, budget);
  return {std::move(order.sequence), std::move(order.parent)};
}

reductions::CooperNetwork cooper_network(const Formula& formula, reductions::CooperOptions options,
                                         const Budget& budget) {
  if (options.shape == reductions::Shape::ordered && options.forest.sequence.empty()) {
    options.forest = elimination_forest(formula, options.vocabulary, budget);
  }
  return reductions::cooper_network(formula, options);
}

}  // namespace bayesat::questions
