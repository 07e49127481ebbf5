// Whether more than a given fraction of all assignments satisfy a formula. A threshold rarely needs the
// count, so the work ends as soon as proved bounds decide it.
#pragma once

#include "bayesat/questions/count.hpp"

namespace bayesat::questions {

struct MajsatAnswer {
  bool majority = false;  ///< Whether the fraction is greater than the threshold.
  Bounds fraction;        ///< Proved, on the fraction of assignments that are models.
  CountEngine engine = CountEngine::search;
  Statistics statistics;
  /// The text of its file, if the options ask for one. For a circuit, its threshold is halved for each gate.
  std::string certificate;
};

/// A stop carries the Bounds on the fraction.
MajsatAnswer majsat(const Formula& formula, const Rational& threshold, const CountOptions& options = {},
                    const Budget& budget = Budget());

/// The same for a formula with nested parts, over its author's own variables.
MajsatAnswer majsat_circuit(const Circuit& circuit, const Rational& threshold,
                            const CountOptions& options = {}, const Budget& budget = Budget());

}  // namespace bayesat::questions
