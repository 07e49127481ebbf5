// Whether more than a given fraction of all assignments satisfy a formula. A threshold rarely needs the
// count, so the work ends as soon as proved bounds decide it.
#pragma once

#include <optional>

#include "bayesat/questions/count.hpp"

namespace bayesat::questions {

struct MajsatAnswer {
  /// Whether the fraction is greater than the threshold. Absent if a limit came first.
  std::optional<bool> majority;
  /// Proved bounds on the fraction of assignments that are models.
  Bounds fraction;
  /// The limit that left `majority` open, if one did.
  std::optional<StopReason> stopped;
  CountEngine engine = CountEngine::search;
  search::Statistics statistics;
};

/// A limit is an outcome, with bounds.
MajsatAnswer majsat(const Formula& formula, const Rational& threshold, const CountOptions& options = {},
                    const Budget& budget = Budget());

/// What bounds on the models over so many variables say.
MajsatAnswer majority_of(const CountAnswer& counted, std::uint32_t variables, const Rational& threshold);

}  // namespace bayesat::questions
