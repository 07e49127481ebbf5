// Propagation through zeros: a state goes once some factor is zero wherever it holds (arc consistency).
// Tables then shrink to the states that are left, and fixed variables leave their scopes.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/eliminate/model/model.hpp"

namespace bayesat::eliminate {

/// The model without the excluded states, and without all that this makes impossible.
Model propagate(const Model& model, std::span<const Exclusion> excluded, const Budget& budget);

/// Adds the exclusions that fix `variable` in `state`.
void exclude_others(const Model& model, Var variable, std::uint32_t state, std::vector<Exclusion>& excluded);

/// The propagated model with `variable` fixed in `state`.
Model slice(const Model& model, Var variable, std::uint32_t state, const Budget& budget);

}  // namespace bayesat::eliminate
