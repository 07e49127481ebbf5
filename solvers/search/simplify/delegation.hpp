// Dense tables beat any search on a narrow formula in which propagation does little.
#pragma once

#include <optional>

#include "bayesat/search/options.hpp"
#include "bayesat/search/tree/decomposition.hpp"

namespace bayesat::search {

/// Offers the problem's narrow components, all together, to the delegate. If it counts them within about
/// `seconds`, returns the tidy problem that is left.
std::optional<Problem> delegate_narrow_components(const Problem& problem, const Decomposition& decomposition,
                                                  const Delegate& delegate, double seconds,
                                                  const Budget& budget);

}  // namespace bayesat::search
