#include "bayesat/number/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace bayesat {
namespace {

Rational dyadic(const Integer& numerator, std::int64_t exponent) {
  Rational value(numerator);
  if (exponent < 0) {
    value >>= static_cast<mp_bitcnt_t>(-exponent);
  } else {
    value <<= static_cast<mp_bitcnt_t>(exponent);
  }
  return value;
}

/// An n such that (1 - u)^-roundings is at most 1 + 2nu. No run lasts long enough to break the condition.
std::uint64_t checked(std::uint64_t roundings) {
  if (roundings >> 50 != 0) throw std::overflow_error("too many roundings for an error bound");
  return roundings;
}

}  // namespace

Estimate::Estimate(double value, std::int64_t exponent, std::uint64_t roundings) {
  if (value == 0) return;
  int shift = 0;
  mantissa_ = std::frexp(value, &shift);
  exponent_ = exponent + shift;
  roundings_ = roundings;
}

Estimate::Estimate(const Integer& value) {
  long exponent = 0;
  mantissa_ = mpz_get_d_2exp(&exponent, value.get_mpz_t());
  exponent_ = exponent;
  roundings_ = exponent > 53 ? 3 : 0;  // GMP truncates, which errs by less than 2u.
}

Estimate::Estimate(const Rational& value) : Estimate(value.get_num()) {
  *this /= Estimate(value.get_den());
}

Bounds Estimate::bounds() const {
  const Integer digits(std::ldexp(mantissa_, 53));
  const std::uint64_t one = std::uint64_t{1} << 53;
  return {dyadic(digits * (one - checked(roundings_)), exponent_ - 106),
          dyadic(digits * (one + 2 * roundings_), exponent_ - 106)};
}

Estimate& Estimate::operator+=(const Estimate& other) {
  if (other.is_zero()) return *this;
  if (is_zero()) return *this = other;
  const Estimate& large = exponent_ >= other.exponent_ ? *this : other;
  const Estimate& small = exponent_ >= other.exponent_ ? other : *this;
  // A term more than 100 places down rounds away in any case.
  const auto gap = static_cast<int>(std::min<std::int64_t>(large.exponent_ - small.exponent_, 100));
  return *this = Estimate(large.mantissa_ + std::ldexp(small.mantissa_, -gap), large.exponent_,
                          std::max(roundings_, other.roundings_) + 1);
}

Estimate& Estimate::operator*=(const Estimate& other) {
  return *this = Estimate(mantissa_ * other.mantissa_, exponent_ + other.exponent_,
                          roundings_ + other.roundings_ + 1);
}

Estimate& Estimate::operator/=(const Estimate& other) {
  return *this = Estimate(mantissa_ / other.mantissa_, exponent_ - other.exponent_,
                          roundings_ + other.roundings_ + 1);
}

void Estimate::raise_to(const Estimate& other) {
  const std::uint64_t roundings = std::max(roundings_, other.roundings_);
  if (seems_below(other)) *this = other;
  roundings_ = roundings;
}

bool Estimate::seems_below(const Estimate& other) const {
  if (is_zero() || other.is_zero()) return !other.is_zero();
  return exponent_ != other.exponent_ ? exponent_ < other.exponent_ : mantissa_ < other.mantissa_;
}

bool Estimate::surely_below(const Estimate& other) const {
  // The margin is exact, and its two extra roundings pay for the multiplication.
  const double margin = 1 + 0x1p-52 * static_cast<double>(checked(roundings_ + other.roundings_ + 2));
  return Estimate(mantissa_ * margin, exponent_).seems_below(other);
}

}  // namespace bayesat
