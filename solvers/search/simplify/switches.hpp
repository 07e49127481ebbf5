// A variable that occurs in every clause is a switch between two unrelated formulas, as in a reduction to
// MAJSAT. Together, each hides the other's structure from the plan and from simplification, so they are
// counted apart.
#pragma once

#include <functional>

#include "bayesat/search/search.hpp"

namespace bayesat::search {

using CountWhole = std::function<Result(const Formula&, const Options&)>;

/// The plain count, from those of the sides, or of the whole if it is small or has no switch.
Result count_across_switches(const Formula& formula, const Options& options, const CountWhole& count_whole);

}  // namespace bayesat::search
