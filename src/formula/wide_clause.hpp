#pragma once

#include <cstddef>

namespace bayesat {

/// A clause with more literals than this is wide: one table over its variables would have tens of millions of
/// entries, so both engines first look for a better way to write it. Such clauses come from comparisons, and
/// from the padding in a reduction to MAJSAT.
inline constexpr std::size_t widest_narrow_clause = 24;

}  // namespace bayesat
