// A derivation as a student types it: statements I(X, Z, Y) in order. Whatever stands between them, such as
// numbers and the axioms' names, is passed over, since the checker finds each step's axiom for itself.
#pragma once

#include "bayesat/independence/statement.hpp"
#include "bayesat/teaching/grade/mark.hpp"

namespace bayesat::teaching {

/// Throws Unreadable.
std::vector<independence::Statement> read_statements(std::string_view typed,
                                                     const std::vector<std::string>& names);

/// Throws Unreadable.
Mark mark_derivation(const Key& key, std::string_view answer);

}  // namespace bayesat::teaching
