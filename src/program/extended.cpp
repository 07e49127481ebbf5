#include "bayesat/program/extended.hpp"

#include <cassert>
#include <limits>
#include <numbers>
#include <utility>

namespace bayesat::program {
namespace {

// In a Value's `size`. With a nearest double in `word`, the other bits hold the remainder's logarithm as a
// float. Without one, `word` holds that logarithm.
constexpr std::uint32_t is_negative_bit = 1;
constexpr std::uint32_t has_nearest_bit = 2;
constexpr std::uint32_t float_bits = ~(is_negative_bit | has_nearest_bit);

SignedLog in_logs(double x) {
  return x == 0 ? SignedLog() : SignedLog{x > 0 ? 1 : -1, std::log(std::abs(x))};
}

SignedLog in_logs(const Rational& x) {
  const auto log_integer = [](const Integer& integer) {
    long exponent = 0;
    const double mantissa = mpz_get_d_2exp(&exponent, integer.get_mpz_t());
    return std::log(std::abs(mantissa)) + static_cast<double>(exponent) * std::numbers::ln2;
  };
  return x == 0 ? SignedLog() : SignedLog{sgn(x), log_integer(x.get_num()) - log_integer(x.get_den())};
}

SignedLog operator+(SignedLog a, SignedLog b) {
  if (a.sign == 0 || b.sign == 0) return a.sign == 0 ? b : a;
  if (a.log < b.log) std::swap(a, b);
  if (a.sign == b.sign) return {a.sign, a.log + std::log1p(std::exp(b.log - a.log))};
  return a.log == b.log ? SignedLog() : SignedLog{a.sign, a.log + std::log(-std::expm1(b.log - a.log))};
}

SignedLog operator*(SignedLog a, SignedLog b) {
  return {a.sign * b.sign, a.log + b.log};
}

SignedLog operator/(SignedLog a, SignedLog b) {
  return {a.sign * b.sign, a.log - b.log};
}

/// Exactly what rounding a + b drops (Knuth's TwoSum).
double error_of_sum(double a, double b) {
  const double sum = Value::of_finite(a + b).real();
  const double b_part = sum - a;
  return (a - (sum - b_part)) + (b - b_part);
}

}  // namespace

Extended::Extended(double nearest, SignedLog remainder)
    : nearest_(Value::of_finite(nearest).real()), remainder_(remainder) {
  if (!std::isnormal(nearest_)) remainder_ = remainder_ + in_logs(std::exchange(nearest_, 0));
  if (remainder_.sign == 0) return;
  const double rest = remainder_.sign * std::exp(remainder_.log);
  if (nearest_ + rest == nearest_ || std::abs(nearest_ + rest) < std::numeric_limits<double>::min()) return;
  remainder_ = in_logs(error_of_sum(nearest_, rest));
  nearest_ += rest;
}

Extended::Extended(Value number) {
  if (number.kind == Value::Kind::extended) {
    const double word = std::bit_cast<double>(number.word);
    const bool has_nearest = (number.size & has_nearest_bit) != 0;
    nearest_ = has_nearest ? word : 0;
    remainder_ = {(number.size & is_negative_bit) != 0 ? -1 : 1,
                  has_nearest ? double{std::bit_cast<float>(number.size & float_bits)} : word};
    return;
  }
  double nearest = number.real();
  if (number.is_inexact() || (number.kind == Value::Kind::fraction && std::abs(nearest) < 0x1p53)) {
    *this = Extended(nearest);
    return;
  }
  const Rational exact = number.exact();
  nearest += Rational(exact - nearest).get_d();  // GMP rounds towards 0.
  *this = Extended(nearest, in_logs(Rational(exact - nearest)));
}

Value Extended::value() const {
  if (remainder_.sign == 0) return Value::of_real(nearest_);
  const std::uint32_t sign = remainder_.sign < 0 ? is_negative_bit : 0;
  const double limit = nearest_ == 0 ? std::numeric_limits<double>::max() : 1e38;
  if (!(remainder_.log >= -limit)) throw Overflow("this inexact number is too near to a round one to tell");
  if (nearest_ == 0) return {std::bit_cast<std::int64_t>(remainder_.log), sign, Value::Kind::extended};
  const std::uint32_t log =
      (std::bit_cast<std::uint32_t>(static_cast<float>(remainder_.log)) + 2) & float_bits;
  return {std::bit_cast<std::int64_t>(nearest_), log | has_nearest_bit | sign, Value::Kind::extended};
}

SignedLog Extended::whole() const {
  return nearest_ == 0 ? remainder_ : in_logs(nearest_);
}

Extended Extended::operator+(const Extended& other) const {
  return Extended(nearest_ + other.nearest_,
                  in_logs(error_of_sum(nearest_, other.nearest_)) + (remainder_ + other.remainder_));
}

Extended Extended::operator*(const Extended& other) const {
  const double product = nearest_ * other.nearest_;
  if (!std::isnormal(product)) return Extended(0, whole() * other.whole());
  return Extended(product, in_logs(std::fma(nearest_, other.nearest_, -product)) +
                               whole() * other.remainder_ + remainder_ * other.whole());
}

Extended Extended::operator/(const Extended& other) const {
  assert(other.sign() != 0);
  const double quotient = nearest_ / other.nearest_;
  if (!std::isnormal(quotient)) return Extended(0, whole() / other.whole());
  const SignedLog left_over = in_logs(std::fma(-quotient, other.nearest_, nearest_)) + remainder_ +
                              in_logs(-quotient) * other.remainder_;
  return Extended(quotient, left_over / other.whole());
}

Extended Extended::exp() const {
  if (std::abs(nearest_) < least_kept_share)
    return Extended(1.0) + Extended(std::expm1(nearest_), remainder_);
  const double power = std::exp(nearest_);
  return std::isnormal(power) ? Extended(power, SignedLog{1, nearest_} * remainder_)
                              : Extended(0, {1, nearest_});
}

Extended Extended::log() const {
  assert(sign() > 0);
  return nearest_ == 0 ? Extended(remainder_.log) : Extended(std::log(nearest_), remainder_ / whole());
}

Extended Extended::sqrt() const {
  assert(sign() > 0);
  if (nearest_ == 0) return Extended(0, {1, remainder_.log / 2});
  const double root = std::sqrt(nearest_);
  return Extended(root, (in_logs(std::fma(-root, root, nearest_)) + remainder_) / in_logs(2 * root));
}

double log_of(Value number) {
  if (number.kind == Value::Kind::large && *number.pointer<const Rational>() > 2) {
    return in_logs(*number.pointer<const Rational>()).log;  // It may be too large for a double.
  }
  if (number.kind <= Value::Kind::real) return std::log(std::max(number.real(), 0.0));
  const Extended extended(number);
  return extended.sign() > 0 ? extended.log().nearest() : std::log(0.0);
}

double log_of_complement(Value number) {
  if (number.kind <= Value::Kind::real) return std::log1p(-std::min(number.real(), 1.0));
  return log_of((Extended(1.0) - Extended(number)).value());
}

}  // namespace bayesat::program
