// Inexact numbers that one double cannot hold.
//
// Half of all draws from `gamma 0.001 0.001` lie below the least double, most from `beta 10 0.01` lie nearer
// to 1 than any double, and 1 + exp (-50) rounds to 1. Rounding them would make unequal numbers tie, and turn
// unlikely readings into impossible ones. So such a number is kept as its nearest double plus a remainder, as
// in double-double arithmetic (Dekker, 1971), and the remainder is kept as a logarithm, so that it cannot
// underflow. Arithmetic in plain doubles comes here only when it would lose an operand or a result.
#pragma once

#include "bayesat/program/value.hpp"

namespace bayesat::program {

/// sign * exp(log)
struct SignedLog {
  int sign = 0;
  double log = 0;
};

/// Each operation throws Overflow past the largest double.
class Extended {
 public:
  /// Throws Fault for what is no number.
  explicit Extended(Value number);
  explicit Extended(double nearest, SignedLog remainder = {});

  /// A plain double, if there is no remainder.
  Value value() const;
  double nearest() const { return nearest_; }
  int sign() const { return nearest_ == 0 ? remainder_.sign : nearest_ > 0 ? 1 : -1; }

  Extended operator-() const { return Extended(-nearest_, {-remainder_.sign, remainder_.log}); }
  Extended operator+(const Extended& other) const;
  Extended operator-(const Extended& other) const { return *this + -other; }
  Extended operator*(const Extended& other) const;
  /// The divisor is not 0.
  Extended operator/(const Extended& other) const;

  Extended exp() const;
  // These are for positive numbers.
  Extended log() const;
  Extended sqrt() const;

 private:
  SignedLog whole() const;

  double nearest_ = 0;  ///< 0 for a number below the normal doubles.
  SignedLog remainder_;
};

/// Of a number of any kind and size. It is minus infinity unless the number is positive.
double log_of(Value number);
/// Likewise, of 1 minus the number.
double log_of_complement(Value number);

}  // namespace bayesat::program
