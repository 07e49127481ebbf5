// A derivation as a student types it: statements I(X, Z, Y) in order. Numbers and the axioms' names may stand
// between them, and are not checked, since the exercise asks only for each step's result.
#pragma once

#include "bayesat/teaching/grade/mark.hpp"

namespace bayesat::teaching {

/// Throws Unreadable.
Mark mark_derivation(const Key& key, std::string_view answer);

}  // namespace bayesat::teaching
