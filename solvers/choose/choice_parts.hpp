// The components that best_choice() works on. Each is numbered for itself, so its cost is its own size.
#pragma once

#include <optional>

#include "bayesat/formula/formula.hpp"

namespace bayesat::choose {

struct ChoicePart {
  Formula formula;                 ///< No clause repeats a variable.
  std::vector<Variable> original;  ///< Of each variable.
};

struct ChoiceSplit {
  std::vector<Literal> choices;  ///< That were forced or could do no harm; over the original variables.
  std::size_t free = 0;          ///< Counted variables that no clause is left to constrain.
  std::vector<ChoicePart> parts;
};

/// The formula without repeated literals or tautologies.
ChoicePart whole_part(const Formula& formula);

/// The components of `part` once `decision` holds. Nothing, if it then has no model.
std::optional<ChoiceSplit> split(const ChoicePart& part, std::optional<Literal> decision,
                                 const std::vector<bool>& is_chosen);

}  // namespace bayesat::choose
