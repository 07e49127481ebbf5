// PP-hardness: a share of the assignments is the probability of Cooper's output.
#include "bayesat/reductions/steps.hpp"

namespace bayesat::reductions {

CooperNetwork Settings::network_for(const Circuit& circuit) const {
  CooperOptions options{.shape = shape, .vocabulary = &circuit.vocabulary};
  if (shape == Shape::ordered && find_order) options.forest = find_order(circuit);
  return cooper_network(circuit.formula, options);
}

Reduced formula_to_sti(Instance source, const Settings& settings) {
  const FormulaInstance instance = std::get<FormulaInstance>(std::move(source.body));
  CooperNetwork cooper = settings.network_for(instance.circuit);
  const Threshold threshold{source.problem == Problem::sat ? 0 : instance.threshold};
  Question question{.evidence = cooper.evidence(), .threshold = threshold};
  return {{Problem::sti, NetworkInstance{std::move(cooper.network), std::move(question)}},
          {cooper.scale, 0, keep_first(cooper.roots)}};
}

}  // namespace bayesat::reductions
