// Variable elimination for textbook networks, where planning would cost many times the arithmetic. Vertices
// are summed out children first, through one table of 128-bit integers over the parents still to come.
#pragma once

#include <optional>

#include "bayesat/network/question.hpp"

namespace bayesat::questions {

/// Pr(findings), exactly. Nothing, within microseconds, unless the network is small, the findings' ancestors
/// have plain tables, and all fits: the table in 64 cells, and the common denominator in 128 bits.
std::optional<Rational> tiny_probability(const Network& network, const Findings& findings);

}  // namespace bayesat::questions
