// Statements I(X, Z, Y) over a few named variables, and their notation.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace bayesat::independence {

/// There are 4^n statements over n variables, and the prover may have to visit them all.
inline constexpr std::size_t max_statement_variables = 10;

/// Bit i stands for variable i.
using VariableSet = std::uint32_t;

/// X is independent of Y given Z. The sets are disjoint.
struct Statement {
  VariableSet x = 0;
  VariableSet given = 0;
  VariableSet y = 0;

  auto operator<=>(const Statement&) const = default;
};

/// Such as `I(A, {}, {B, C})`.
std::string text(const Statement& statement, std::span<const std::string> names);

/// Reads `I(X, Z, Y)`, where a set is `A`, `{A, B}`, `A B`, `A ∪ B`, `A + B`, `{}`, `∅` or nothing; also
/// `I(A; B, C; D)`, and `A _||_ B, C | D` with `⊥` or `⫫` as well. Adds new names to `names`. Throws
/// InputError.
Statement parse_statement(std::string_view typed, std::vector<std::string>& names);

}  // namespace bayesat::independence
