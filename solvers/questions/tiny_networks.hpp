// Variable elimination for questions so small that planning would cost many times the arithmetic. Each step
// multiplies one table of integers by a vertex's weights, which are machine words.
#pragma once

#include <optional>

#include "bayesat/network/question.hpp"

namespace bayesat::questions {

/// Pr(query, evidence) and Pr(evidence), both times `denominator`.
struct TinySums {
  Integer joint;
  Integer evidence;
  Integer denominator;
};

/// Nothing, and soon, unless the findings have few ancestors, none a noisy-MAX, whose tables are small and
/// have short numbers.
std::optional<TinySums> tiny_sums(const Network& network, const Findings& query, const Findings& evidence);

}  // namespace bayesat::questions
