// The steps of a certificate: the rewriting that led to a problem, and then its search.
#pragma once

#include "bayesat/search/proof/proof_builder.hpp"
#include "bayesat/search/search.hpp"
#include "bayesat/search/tree/team.hpp"

namespace bayesat::search {

/// For a problem with no variable left, or for the bound that bounds_from_clauses() gives.
std::string certify(const Problem& problem, Goal goal, const Budget& budget);

/// For a finished search, or for the bound that bounds_from_search() gives. It spends the team's record.
std::string certify(Team<ProofBuilder>& team, Goal goal, const Budget& budget);

}  // namespace bayesat::search
