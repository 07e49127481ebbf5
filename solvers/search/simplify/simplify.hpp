// Simplifications that keep the count. Each technique takes a tidy problem and leaves it for tidy().
#pragma once

#include "bayesat/search/allowance.hpp"
#include "bayesat/search/options.hpp"
#include "bayesat/search/problem.hpp"

namespace bayesat::search {

/// Applies the techniques in turn, each with up to `steps`, while they pay. Returns false if one of them was
/// cut short, so that more steps could do more.
bool simplify(Problem& problem, const Options& options, std::uint64_t steps, const Budget& budget);

void merge_equivalences(Problem& problem, Allowance& allowance);
void fix_backbone(Problem& problem, Allowance& allowance);
void vivify(Problem& problem, Allowance& allowance);
void drop_transitive_implications(Problem& problem, Allowance& allowance);
void eliminate_variables(Problem& problem, Allowance& allowance);

/// The problem with a defined variable for each few literals that its wide clauses begin with alike, if that
/// is much shorter. It is left for tidy().
std::optional<Problem> with_nested_clauses_chained(const Problem& problem);

/// Replaces each very wide clause by a tree of defined variables, so that the clause no longer looks like a
/// clique to the decomposition, and is not shortened one literal at a time. Leaves the problem tidy.
void split_wide_clauses(Problem& problem);

}  // namespace bayesat::search
