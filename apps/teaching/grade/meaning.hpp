// From what a student typed to what it means. Two answers are the same exactly when their meanings are equal
// as text. export/page_script.cpp holds the twin of this for browsers, and a test compares the two.
#pragma once

#include <string>
#include <string_view>

#include "bayesat/teaching/grade/key.hpp"

namespace bayesat::teaching {

/// For every form but derivations. A number's meaning is its fraction in lowest terms, and a reduction's is
/// its truth table, with name i as bit i of the row's number. Throws Unreadable.
std::string meaning(const Key& key, std::string_view answer);

}  // namespace bayesat::teaching
