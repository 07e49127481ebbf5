#include "bayesat/number/exact.hpp"

namespace bayesat {

Rational ratio(const Integer& numerator, const Integer& denominator) {
  Rational result(numerator, denominator);
  result.canonicalize();
  return result;
}

Integer power_of_two(std::size_t exponent) {
  return Integer(1) << exponent;
}

Integer power_of_ten(std::size_t exponent) {
  Integer result;
  mpz_ui_pow_ui(result.get_mpz_t(), 10, exponent);
  return result;
}

std::size_t bit_length(const Integer& value) {
  return value == 0 ? 0 : mpz_sizeinbase(value.get_mpz_t(), 2);
}

Integer product(std::vector<Integer> factors) {
  if (factors.empty()) return 1;
  for (std::size_t gap = 1; gap < factors.size(); gap *= 2) {
    for (std::size_t i = 0; i + gap < factors.size(); i += 2 * gap) {
      factors[i] *= factors[i + gap];
      factors[i + gap] = Integer();
    }
  }
  return std::move(factors.front());
}

}  // namespace bayesat
