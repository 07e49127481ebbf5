// Wide clauses that nest, as those of a comparison do, are a short chain written out at quadratic length.
// With their literals in the right order the chain shows again, as common beginnings.
#pragma once

#include "bayesat/formula/formula.hpp"

namespace bayesat {

/// The same clauses in the same order. Each begins as a shorter one does, for as long as one is found that
/// allows it; its other literals follow, the commonest first and otherwise as they stood. No clause may
/// repeat a literal. Time is near-linear.
///
/// Both engines call this, so a fault here would fool `verify`. Every result therefore passes the check
/// below.
Lists<Literal> with_common_beginnings(const Lists<Literal>& clauses, std::uint32_t variables);

/// Throws std::logic_error unless each clause of `after` has exactly the literals of its clause in `before`.
void check_same_clauses(const Lists<Literal>& before, const Lists<Literal>& after, std::uint32_t variables);

}  // namespace bayesat
