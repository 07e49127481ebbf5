// Tells whether a few huge results decide a mean.
//
// A standard error assumes a finite variance. The largest terms of any sum follow a generalised Pareto
// distribution, whose shape k says which moments exist: the variance for k < 1/2, and the mean for k < 1. So
// each series keeps its largest terms, and the shape is fitted to them (Zhang and Stephens, 2009), as in
// Pareto smoothed importance sampling (Vehtari, Simpson, Gelman, Yao and Gabry, 2024).
#pragma once

#include <cstddef>
#include <limits>
#include <optional>
#include <span>
#include <vector>

namespace bayesat::sample {

class Tail {
 public:
  explicit Tail(std::size_t size)
      : size_(size), least_(size > 0 ? 0 : std::numeric_limits<double>::infinity()) {}

  /// `distance` is a result's, from a typical one.
  void add(double distance, double weight) {
    if (distance * weight > least_) keep({distance * weight, distance});
  }
  /// Multiplies all weights so far.
  void rescale(double factor);

  /// The shape of these tails together, if it is so heavy that the mean's error cannot be estimated.
  static std::optional<double> heavy_shape(std::span<const Tail* const> parts, double effective_samples);

 private:
  struct Term {
    double size;
    double distance;
  };
  void keep(Term term);

  std::size_t size_;
  double least_;  ///< Every larger term is kept.
  std::vector<Term> terms_;
};

}  // namespace bayesat::sample
