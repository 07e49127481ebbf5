#pragma once

#include <compare>
#include <cstdint>

#include "bayesat/base/index.hpp"

namespace bayesat {

/// Numbered from 0. DIMACS numbering stops at the reader and the writer.
enum class Variable : std::uint32_t {};

/// A variable with a sign. Its code doubles as an array index, next to its negation's.
class Literal {
 public:
  constexpr Literal() = default;
  /// The literal that is true when `variable` has `value`.
  constexpr Literal(Variable variable, bool value) : code_(2 * index(variable) + (value ? 0 : 1)) {}
  static constexpr Literal from_code(std::uint32_t code) { return {Variable{code / 2}, code % 2 == 0}; }

  constexpr Variable variable() const { return Variable{code_ / 2}; }
  constexpr bool is_positive() const { return code_ % 2 == 0; }
  constexpr std::uint32_t code() const { return code_; }
  constexpr Literal operator~() const {
    Literal negation;
    negation.code_ = code_ ^ 1;
    return negation;
  }
  constexpr auto operator<=>(const Literal&) const = default;

 private:
  std::uint32_t code_ = 0;
};

constexpr Literal positive(Variable variable) {
  return {variable, true};
}

constexpr Literal negative(Variable variable) {
  return {variable, false};
}

}  // namespace bayesat
