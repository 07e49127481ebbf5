// NP^PP-hardness of MAP (Park and Darwiche, 2004). In Cooper's network, a choice for k roots and a true
// output together have probability 2^-k times the share of the other variables' assignments that are models.
#include "bayesat/reductions/steps.hpp"

namespace bayesat::reductions {

Reduced e_majsat_to_map(Instance source, const Settings& settings) {
  const FormulaInstance instance = std::get<FormulaInstance>(std::move(source.body));
  CooperNetwork cooper = settings.network_for(instance.circuit);
  Question question{.evidence = cooper.evidence(),
                    .threshold = Threshold{instance.threshold >> instance.chosen.size()},
                    .over = std::vector<Vertex>()};
  for (const Variable variable : instance.chosen) question.over->push_back(Vertex{index(variable)});
  return {{Problem::map, NetworkInstance{std::move(cooper.network), std::move(question)}},
          {cooper.scale, 0, keep_first(cooper.roots)}};
}

}  // namespace bayesat::reductions
