// The most probable explanation of some evidence, exactly.
#pragma once

#include "bayesat/questions/infer.hpp"

namespace bayesat::questions {

struct Explanation {
  Findings states;  ///< By ascending vertex.
  Rational joint;   ///< Pr(states, evidence).
};

/// MAP: the most probable states of `over`, the other vertices being summed out. Of equally probable answers,
/// the one with the earlier state at the first vertex where they differ. Throws ImpossibleEvidence.
Explanation map(const Network& network, const Evidence& evidence, std::span<const Vertex> over,
                const Budget& budget = Budget());

/// MPE: the same over all vertices, the observed ones included.
Explanation mpe(const Network& network, const Evidence& evidence, const Budget& budget = Budget());

}  // namespace bayesat::questions
