#include "bayesat/questions/explanation.hpp"

#include <algorithm>

#include "bayesat/eliminate/maximise.hpp"
#include "bayesat/network/validate.hpp"

namespace bayesat::questions {

Explanation map(const Network& network, const Evidence& evidence, std::span<const Vertex> over,
                const Budget& budget) {
  validate(network, evidence, over);
  std::vector<Vertex> distinct(over.begin(), over.end());
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  eliminate::Maximum best = eliminate::maximise(network, evidence, distinct, {}, budget);
  if (best.joint == 0) throw ImpossibleEvidence();
  return {std::move(best.states), std::move(best.joint)};
}

Explanation mpe(const Network& network, const Evidence& evidence, const Budget& budget) {
  return map(network, evidence, all_vertices(network), budget);
}

}  // namespace bayesat::questions
