#include "bayesat/eliminate/eliminate.hpp"

#include <cmath>

#include "bayesat/eliminate/contract/planner.hpp"
#include "bayesat/eliminate/inference.hpp"
#include "bayesat/eliminate/model/lower.hpp"

namespace bayesat::eliminate {
namespace {

Price price_of(const Model& model, const Budget& budget) {
  const Context context({}, budget);
  WholeModel whole(model);
  Rates rates = Exact(model, context).rates(whole.piece);
  rates.long_numbers = false;  // Report the narrowest order, not a shallower one.
  const Quote& offer = whole.plan(rates, context);
  return {offer.order.width, offer.order.log2_largest,
          offer.plan ? std::log2(std::max(1.0, offer.plan->cost.multiply_adds)) : offer.order.log2_work,
          offer.seconds};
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
