// NP-hardness of MPE. The outcomes of Cooper's network that have a true output are the formula's models, and
// each has probability 2^-n. What comes back is the count cut off at 1.
#include "bayesat/reductions/steps.hpp"

namespace bayesat::reductions {

Reduced sat_to_mpe(Instance source, const Settings& settings) {
  const FormulaInstance instance = std::get<FormulaInstance>(std::move(source.body));
  CooperNetwork cooper = settings.network_for(instance.circuit);
  Question question{
      .evidence = cooper.evidence(), .threshold = Threshold{0}, .over = all_vertices(cooper.network)};
  return {{Problem::mpe, NetworkInstance{std::move(cooper.network), std::move(question)}},
          {cooper.scale, 0, keep_first(cooper.roots)}};
}

}  // namespace bayesat::reductions
