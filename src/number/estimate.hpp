// Floating point that cannot underflow and knows how wrong it may be.
//
// With u = 2^-53, each rounding multiplies a result by something in [1 - u, 1 / (1 - u)]. Non-negative terms
// never cancel, so a sum is off by no more than its worst term, and a product or quotient by both its parts'
// factors. An estimate with n roundings is therefore within (1 - u)^n of the truth, and is zero only if the
// truth is.
#pragma once

#include <cstdint>

#include "bayesat/number/exact.hpp"

namespace bayesat {

class Estimate {
 public:
  Estimate() = default;
  /// value * 2^exponent, for a finite value that is not negative.
  explicit Estimate(double value, std::int64_t exponent = 0, std::uint64_t roundings = 0);
  explicit Estimate(const Integer& value);
  explicit Estimate(const Rational& value);

  bool is_zero() const { return mantissa_ == 0; }
  /// In [1/2, 1), or 0.
  double mantissa() const { return mantissa_; }
  std::int64_t exponent() const { return exponent_; }
  std::uint64_t roundings() const { return roundings_; }
  Bounds bounds() const;

  Estimate& operator+=(const Estimate& other);
  Estimate& operator*=(const Estimate& other);
  Estimate& operator/=(const Estimate& other);
  /// Becomes an estimate of the larger of the two true values.
  void raise_to(const Estimate& other);
  /// Compares the estimates, which proves nothing about the true values.
  bool seems_below(const Estimate& other) const;
  /// Whether the true value is proved to be less than the other's.
  bool surely_below(const Estimate& other) const;

 private:
  double mantissa_ = 0;
  std::int64_t exponent_ = 0;
  std::uint64_t roundings_ = 0;
};

}  // namespace bayesat
