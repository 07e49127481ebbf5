// A count is a whole number, so it exceeds p 2^n exactly when it exceeds that number's floor.
#include "bayesat/reductions/steps.hpp"

namespace bayesat::reductions {

Reduced majsat_to_count_above(Instance source) {
  auto& instance = std::get<FormulaInstance>(source.body);
  instance.more_than = Integer(Rational(instance.threshold << instance.circuit.inputs()));
  source.problem = Problem::count_above;
  return {std::move(source), {}};
}

}  // namespace bayesat::reductions
