// Exact numbers. GMP's operators return unevaluated expressions, so results are never held in `auto`.
#pragma once

#include <gmpxx.h>

#include <cstddef>
#include <vector>

namespace bayesat {

using Integer = mpz_class;
/// Always in lowest terms: build one from two integers with ratio().
using Rational = mpq_class;

/// Proved bounds on a number, both included.
struct Bounds {
  Rational lower;
  Rational upper;

  bool is_exact() const { return lower == upper; }
};

Rational ratio(const Integer& numerator, const Integer& denominator);
Integer power_of_two(std::size_t exponent);
Integer power_of_ten(std::size_t exponent);
/// The binary digits of |value|; 0 has none.
std::size_t bit_length(const Integer& value);
/// Multiplies in a balanced tree, since a running product takes quadratic time.
Integer product(std::vector<Integer> factors);

}  // namespace bayesat
