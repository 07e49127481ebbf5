// A draw's exact conditional distribution, where its family is conjugate to all its uses.
#pragma once

#include <optional>

#include "bayesat/sample/trace.hpp"

namespace bayesat::sample {

/// A value from the conditional of the touched draw, which is continuous. Nothing if the draw decides a
/// demand or a test, or has a use that is not conjugate; that is told from the graph's shape, never from its
/// value.
std::optional<Value> draw_from_conditional(const Trace& trace, Cell& draw, Random& random);

}  // namespace bayesat::sample
