// The record of a finished search is a circuit (Huang and Darwiche, 2007): a component is the sum of its
// branches, and a branch is the product of its literals and its components.
//
// The input's shown variables are frozen, so no pass eliminates one, and no gate with such an output is
// dropped. Putting one back afterwards would not do: it may depend on variables from several parts of a
// product. One that was merged into an equal one is easy, since it goes wherever that goes. All other
// variables are left out of the circuit. The search decides only on those of them that the frozen ones
// define, so the branches of a sum still exclude each other.
#pragma once

#include "bayesat/formula/dnnf.hpp"
#include "bayesat/search/problem.hpp"
#include "bayesat/search/proof/record.hpp"

namespace bayesat::search {

/// The circuit over the frozen variables, as the input numbers them. `root` is the record's node for all of
/// `problem`, or no_node if the passes left nothing to search.
Dnnf extract_circuit(const Problem& problem, const Record& record, Record::NodeId root, const Budget& budget);

}  // namespace bayesat::search
