// The ten families in floating point, for samplers, and the discrete ones in rationals, for exact answers.
#pragma once

#include <limits>
#include <span>
#include <utility>
#include <vector>

#include "bayesat/base/random.hpp"
#include "bayesat/program/value.hpp"

namespace bayesat::program {

/// The logarithm of a weight of 0.
inline constexpr double impossible = -std::numeric_limits<double>::infinity();

/// A categorical's weights, normalised once for all the draws that share them.
struct Weights {
  struct Entry {
    double log_mass;
    double cumulative;
  };
  std::vector<Entry> entries;

  /// Returns a value that points here. Allocates only to grow.
  Value assign(std::span<const Value> weights);
};

/// Each method throws Fault for a bad parameter or type.
class Distribution {
 public:
  explicit Distribution(Family family = Family::bernoulli) : family_(family) {}
  /// A continuous distribution to draw from, and not to score.
  static Distribution unchecked(Family family, double first, double second) {
    Distribution distribution(family);
    distribution.a_ = first;
    distribution.b_ = second;
    return distribution;
  }

  /// A family of one parameter ignores `second`. The logarithms of unchanged parameters are not taken again.
  void set(Value first, Value second) {
    if (family_ == Family::normal && second.real() == b_) {
      a_ = first.real();
    } else if (family_ == Family::categorical) {
      weights_ = first.pointer<const Weights>();
    } else {
      set_in_general(first, second);
    }
  }

  Family family() const { return family_; }
  double first() const { return a_; }
  double second() const { return b_; }

  /// The logarithm of the mass or density.
  double score(Value value) const {
    if (family_ != Family::normal) return score_in_general(value);
    const double z = (value.real() - a_) / b_;
    return log_scale_ - 0.5 * z * z;
  }
  Value draw(Random& random) const;
  /// The standard deviation, of a family whose values are ordered.
  double spread() const;

  /// A finite family's values, with some of mass 0 perhaps.
  std::uint64_t value_count() const;
  Value value_at(std::uint64_t position) const;

 private:
  void set_in_general(Value first, Value second);
  double score_in_general(Value value) const;
  double log_mass(double count) const;
  double log_density(double x) const;

  double a_ = std::numeric_limits<double>::quiet_NaN();
  double b_ = std::numeric_limits<double>::quiet_NaN();
  double log_scale_ = 0;
  const Weights* weights_ = nullptr;
  Family family_;
};

double standard_normal(Random& random);

/// The most values of one draw that exact methods list.
inline constexpr std::int64_t max_listed_values = 1'000'000;

/// A categorical's parameters are its weights here. Both throw Stopped to decline what is not rational.
std::vector<std::pair<Value, Rational>> exact_masses(Family family, std::span<const Value> parameters);
Rational exact_mass(Family family, std::span<const Value> parameters, Value value);

}  // namespace bayesat::program
