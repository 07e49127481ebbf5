#include "bayesat/eliminate/eliminate.hpp"

#include <cmath>

#include "bayesat/eliminate/contract/planner.hpp"
#include "bayesat/eliminate/inference.hpp"
#include "bayesat/eliminate/model/prepare.hpp"

namespace bayesat::eliminate {
namespace {

Price price_of(const Model& model, const Budget& budget) {
  const Context context({}, budget);
  WholeModel whole(model);
  Rates rates = Exact(model, context).rates(whole.subproblem);
  rates.long_numbers = false;  // Report the narrowest order, not a shallower one.
  const PricedPlan& priced = whole.plan(rates, context);
  return {priced.order.width, priced.order.log2_largest,
          priced.plan ? std::log2(std::max(1.0, priced.plan->cost.multiply_adds)) : priced.order.log2_work,
          priced.seconds};
}

}  // namespace

Rational probability(const Network& network, const Evidence& evidence, const Options& options,
                     const Budget& budget, Statistics* statistics) {
  Inference inference(network, evidence, {}, options, budget);
  Rational value = std::move(inference.exact()[0][0]);
  if (statistics != nullptr) *statistics = inference.statistics();
  return value;
}

Price price(const Network& network, const Evidence& evidence, const Budget& budget) {
  return price_of(lower(network, evidence, {}, budget), budget);
}

Price price_whole(const Network& network, const Budget& budget) {
  return price_of(lower(network, {}, all_vertices(network), budget), budget);
}

}  // namespace bayesat::eliminate
