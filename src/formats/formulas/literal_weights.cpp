#include "bayesat/formats/formulas/literal_weights.hpp"

#include <fmt/core.h>

#include "bayesat/base/error.hpp"

namespace bayesat {

void LiteralWeights::set(Literal literal, Rational weight) {
  if (has(literal) && weights_[literal.code()] != weight)
    throw InputError(fmt::format("literal {} has two different weights", dimacs_number(literal)));
  given_[literal.code()] = true;
  weights_[literal.code()] = std::move(weight);
}

bool LiteralWeights::complete(Literal literal) {
  if (!has(literal) || has(~literal)) return false;
  const Rational& weight = weights_[literal.code()];
  if (weight < 0 || weight > 1) {
    throw InputError(fmt::format("literal {} has a weight outside 0..1, so its negation needs a weight too",
                                 dimacs_number(literal)));
  }
  set(~literal, 1 - weight);
  return true;
}

}  // namespace bayesat
