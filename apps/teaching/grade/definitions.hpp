// A reduction as a student types it: `c1 = x1 | !x2; c2 = x2 | x3; formula = c1 & c2`. Each definition is one
// vertex, so it is one OR or one AND, and a formula copied whole is no answer.
#pragma once

#include "bayesat/teaching/grade/tokens.hpp"

namespace bayesat::teaching {

/// The value of the vertex `formula`, or else of the one that is no other's parent, under each assignment to
/// the key's names: a digit a row, with name i as bit i of the row's number. Throws Unreadable.
std::string truth_table(const Key& key, const Tokens& tokens);

/// "x1=0, x2=1".
std::string assignment_text(const Key& key, std::size_t row);

}  // namespace bayesat::teaching
