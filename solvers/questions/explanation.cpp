#include "bayesat/questions/explanation.hpp"

#include "bayesat/questions/infer.hpp"

namespace bayesat::questions {

Explanation map(const Network& network, const Evidence& evidence, std::span<const Vertex> over,
                const Budget& budget) {
  Explanation best = eliminate::maximise(network, evidence, over, {}, budget);
  if (best.joint == 0) throw ImpossibleEvidence();
  return best;
}

Explanation mpe(const Network& network, const Evidence& evidence, const Budget& budget) {
  return map(network, evidence, all_vertices(network), budget);
}

}  // namespace bayesat::questions
