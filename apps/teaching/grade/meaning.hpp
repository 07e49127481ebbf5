// From what a student typed to what it means. Two answers are the same exactly when their meanings are equal
// as text. export/page_script.cpp holds the twin of this for browsers, and a test compares the two.
#pragma once

#include "bayesat/teaching/grade/tokens.hpp"

namespace bayesat::teaching {

struct Reading {
  /// One, or one for each path that the answer names. A number's meaning is its fraction in lowest terms, and
  /// a reduction's is its truth table.
  std::vector<std::string> meanings;
  std::optional<Rational> number;
  /// Vertices were named amid prose, so some may have been only mentioned, as E is in "the blanket for E".
  bool is_loose = false;
};

/// For every form but derivations. Throws Unreadable.
Reading read_answer(const Key& key, std::string_view answer);

/// The first of the meanings. Throws Unreadable.
std::string meaning(const Key& key, std::string_view answer);

}  // namespace bayesat::teaching
