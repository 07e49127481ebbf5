// What an answer says about a number. It may calculate ("0.464/0.584"), say the number again ("= 58/73, about
// 79.5%") and compare it with a threshold ("7 < 8"). All of that must be true of one and the same number.
#pragma once

#include <optional>

#include "bayesat/teaching/grade/tokens.hpp"

namespace bayesat::teaching {

/// One spelling of an event and its condition, from findings such as "a0" for A=0.
std::string event_text(Tokens event, Tokens condition);

/// A probability such as "Pr(A=0 | D=0)" is dropped if the exercise asks for it. Any other becomes the token
/// OTHER, so that its value counts as working, and not as the answer. Comes before the rewriting.
Tokens without_labels(const Tokens& tokens, const Key& key);

/// The most exact of the values given, if any is. A number of models becomes its share of the assignments.
/// `verdict` is "yes", "no" or empty. Throws Unreadable.
std::optional<Rational> read_quantity(const Tokens& tokens, const Key& key, const std::string& verdict);

enum class Approximation { none, truncated, rounded };

/// How `typed` comes from `exact` by keeping `digits` significant digits, or more.
Approximation approximation_of(const Rational& exact, const Rational& typed, unsigned digits);

/// The place value of a number's significant digit: 0.001 for the third of 0.794.
Rational unit_of_digit(const Rational& value, unsigned digits);

}  // namespace bayesat::teaching
