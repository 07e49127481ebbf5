// Inference as weighted counting; weighted_encoding.hpp has the construction.
#include <memory>

#include "bayesat/reductions/steps.hpp"
#include "bayesat/reductions/weighted_encoding.hpp"

namespace bayesat::reductions {

Reduced sti_to_weighted_count(Instance source) {
  auto& [network, question] = std::get<NetworkInstance>(source.body);
  Evidence& evidence = question.evidence;
  if (evidence.findings.empty() && evidence.likelihoods.empty()) {
    // Every vertex is barren, yet whoever asks nothing wants the whole network.
    for (std::uint32_t i = 0; i < network.size(); ++i) {
      evidence.likelihoods.push_back({Vertex{i}, std::vector<Rational>(network.nodes[i].state_count(), 1)});
    }
  }
  const auto encoding = std::make_shared<WeightedEncoding>(weighted_encoding(network, evidence));
  const auto witness = [encoding, vertices = network.size()](const Witness& model) {
    return witness_of(encoding->outcome(assignment_of(model)), vertices);
  };
  return {{Problem::weighted_count, WeightedInstance{std::move(encoding->problem), question.threshold}},
          {1, 0, witness}};
}

}  // namespace bayesat::reductions
