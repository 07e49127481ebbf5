// A variable that occurs in every clause is a switch between two unrelated formulas, as in a reduction to
// MAJSAT. Planned together, the wide clauses of one hide the structure of the other, so they are counted
// apart.
#pragma once

#include "bayesat/search/search.hpp"

namespace bayesat::search {

/// The plain count, if the formula has a switch and a wide clause.
std::optional<Result> count_across_switch(const Formula& formula, const Options& options,
                                          const Budget& budget);

}  // namespace bayesat::search
