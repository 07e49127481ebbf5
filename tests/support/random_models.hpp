// Small seeded models that lean towards the corners: empty clauses, repeats, zeros, single states.
#pragma once

#include "bayesat/base/random.hpp"
#include "bayesat/formula/formula.hpp"
#include "bayesat/network/question.hpp"

namespace bayesat::testing {

Formula random_formula(Random& random, std::uint32_t most_variables);

/// Uses every kind of rule, and declares its vertices in a random order.
Network random_network(Random& random, std::uint32_t most_vertices);

Findings random_findings(Random& random, const Network& network, std::uint32_t most);

/// Findings, and sometimes likelihoods.
Evidence random_evidence(Random& random, const Network& network);

}  // namespace bayesat::testing
