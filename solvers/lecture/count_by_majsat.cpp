#include "bayesat/lecture/count_by_majsat.hpp"

#include "bayesat/questions/majsat.hpp"
#include "bayesat/reductions/steps.hpp"

namespace bayesat::lecture {

MajsatCount count_by_majsat(const Circuit& circuit, const questions::CountOptions& options,
                            const Budget& budget, const std::function<void(const Integer&, bool)>& answered) {
  using namespace reductions;
  Integer least = 0;
  Integer most = power_of_two(circuit.inputs());
  MajsatCount result;
  while (least < most && !(result.stopped = budget.stop_reason())) {
    const Integer middle = (least + most) / 2;
    const Reduced reduced = count_above_to_majsat(
        {Problem::count_above, FormulaInstance{.circuit = circuit, .more_than = middle}});
    const Formula& question = std::get<FormulaInstance>(reduced.target.body).circuit.formula;
    const questions::MajsatAnswer answer = majsat(question, ratio(1, 2), options, budget);
    if (!answer.majority) {
      result.stopped = answer.stopped;
      break;
    }
    ++result.questions;
    if (answered) answered(middle, *answer.majority);
    if (*answer.majority) {
      least = middle + 1;
    } else {
      most = middle;
    }
  }
  result.models = {least, most};
  return result;
}

}  // namespace bayesat::lecture
