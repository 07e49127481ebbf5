// The most probable states of some vertices, the others being summed out: MAP, and MPE when none is left.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/eliminate/options.hpp"
#include "bayesat/network/question.hpp"

namespace bayesat::eliminate {

struct Maximum {
  Findings states;  ///< By ascending vertex. Empty if the evidence is impossible.
  Rational joint;   ///< Pr(states, evidence).
};

/// Of equally probable answers, the one with the earlier state at the first vertex where they differ.
Maximum maximise(const Network& network, const Evidence& evidence, std::span<const Vertex> over,
                 const Options& options, const Budget& budget);

}  // namespace bayesat::eliminate
