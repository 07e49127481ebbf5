// The weights of a formula's literals, given one at a time.
#pragma once

#include <vector>

#include "bayesat/formula/literal.hpp"
#include "bayesat/number/exact.hpp"

namespace bayesat {

class LiteralWeights {
 public:
  explicit LiteralWeights(std::uint32_t variables, const Rational& unlisted = 1)
      : weights_(2 * std::size_t{variables}, unlisted), given_(weights_.size()) {}

  bool has(Literal literal) const { return given_[literal.code()]; }
  /// Throws InputError if the literal has another weight already.
  void set(Literal literal, Rational weight);
  /// The competition's rule: if the literal has a weight W and its negation has none, that gets 1 - W.
  /// Returns whether it did. Throws InputError for such a W outside 0..1.
  bool complete(Literal literal);

  /// By literal code.
  std::vector<Rational> take() { return std::move(weights_); }

 private:
  std::vector<Rational> weights_;
  std::vector<bool> given_;
};

/// As DIMACS writes it: from 1, and negative for a negated variable.
constexpr std::int64_t dimacs_number(Literal literal) {
  return (std::int64_t{index(literal.variable())} + 1) * (literal.is_positive() ? 1 : -1);
}

}  // namespace bayesat
