// Any threshold can be moved to one half. A fresh variable chooses between the formula and a second one with
// exactly 2^n - k models, so the whole has more than half exactly when s > k.
#include "bayesat/formula/below.hpp"
#include "bayesat/reductions/padding.hpp"
#include "bayesat/reductions/steps.hpp"

namespace bayesat::reductions {

Reduced count_above_to_majsat(Instance source) {
  const FormulaInstance instance = std::get<FormulaInstance>(std::move(source.body));
  Reduced reduced = pad_to_majsat(instance.circuit);
  Circuit& padded = std::get<FormulaInstance>(reduced.target.body).circuit;
  if (instance.more_than < 0) {
    // Always yes. No formula has more than 2^n models to offer, so a second variable gives the majority.
    Reduced twice = pad_to_majsat(padded);
    return {std::move(twice.target), reduced.back.after(twice.back)};
  }
  const std::uint32_t count = padded.formula.variables - 1;
  const Integer all = power_of_two(count);
  const Integer padding = instance.more_than < all ? Integer(all - instance.more_than) : 0;
  std::vector<Literal> digits(count);
  for (std::uint32_t i = 0; i < count; ++i) digits[i] = positive(Variable{i});
  const Literal formula_chosen = negative(Variable{count});
  require_below(padded.formula, digits, padding, {&formula_chosen, 1});
  reduced.back.offset = -padding;
  return reduced;
}

}  // namespace bayesat::reductions
