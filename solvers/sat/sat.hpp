// Satisfiability, by MiniSat. Both calls throw Stopped when the budget runs out.
#pragma once

#include <functional>
#include <optional>

#include "bayesat/base/budget.hpp"
#include "bayesat/formula/formula.hpp"

namespace bayesat::sat {

/// A model, if there is one. Variables in no clause are false.
std::optional<Assignment> solve(const Formula& formula, const Budget& budget = Budget());

/// Visits each model once, until `visit` returns false. No model is remembered, so the stream does not slow
/// down or grow.
void for_each_model(const Formula& formula, const std::function<bool(const Assignment&)>& visit,
                    const Budget& budget = Budget());

}  // namespace bayesat::sat
