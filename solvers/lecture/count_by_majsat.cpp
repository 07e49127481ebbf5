#include "bayesat/lecture/count_by_majsat.hpp"

#include "bayesat/questions/majsat.hpp"
#include "bayesat/reductions/steps.hpp"

namespace bayesat::lecture {

MajsatCount count_by_majsat(const Circuit& circuit, const questions::CountOptions& options,
                            const Budget& budget, const std::function<void(const Integer&, bool)>& answered) {
  using namespace reductions;
  Integer least = 0;
  Integer most = power_of_two(circuit.inputs());
  std::size_t asked = 0;
  try {
    while (least < most) {
      budget.check();
      const Integer middle = (least + most) / 2;
      const Reduced reduced = count_above_to_majsat(
          {Problem::count_above, FormulaInstance{.circuit = circuit, .more_than = middle}});
      const Formula& question = std::get<FormulaInstance>(reduced.target.body).circuit.formula;
      const bool more = majsat(question, ratio(1, 2), options, budget).majority;
      ++asked;
      if (answered) answered(middle, more);
      if (more) {
        least = middle + 1;
      } else {
        most = middle;
      }
    }
  } catch (const Stopped& stop) {
    throw stop.with(MajsatCount{{least, most}, asked});
  }
  return {{least, most}, asked};
}

}  // namespace bayesat::lecture
