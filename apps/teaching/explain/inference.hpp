#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/network/question.hpp"
#include "bayesat/teaching/explain/explanation.hpp"

namespace bayesat::teaching {

struct ExplainedProbability {
  Section section;
  std::optional<Rational> value;  ///< Absent if the section is a summary.
};

/// Variable elimination for Pr(evidence), table by table; or the plan's size, if the tables are large.
ExplainedProbability explain_probability(const Network& network, const Evidence& evidence,
                                         const Budget& budget);

/// The factorisation, each elimination, the quotient, and the comparison with any threshold.
Explanation explain_inference(const Network& network, const Question& question, const Budget& budget);

}  // namespace bayesat::teaching
