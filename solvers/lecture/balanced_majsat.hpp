// MAJSAT instances on the edge. Random clauses are added while most assignments survive: the formula just
// before the majority is lost is a yes, and with one clause more it is a no.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/generate/formulas.hpp"

namespace bayesat::lecture {

/// About 0.7 * 2^width clauses, and their count of models. Throws Stopped.
generate::GeneratedFormula balanced_majsat(Random& random, std::uint32_t variables, std::uint32_t width,
                                           bool majority, const Budget& budget = Budget());

}  // namespace bayesat::lecture
