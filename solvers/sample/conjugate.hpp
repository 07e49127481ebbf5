// A continuous draw's exact conditional distribution, where its family is conjugate to all its uses.
//
// Each use adds to the conditional's two natural parameters. What it adds is a number or, to be compiled, a
// linear form in the values of other cells.
#pragma once

#include <functional>
#include <optional>

#include "bayesat/sample/trace.hpp"

namespace bayesat::sample {

struct Conditional {
  Family family;  ///< Normal, beta or gamma.
  double a = 0;   ///< For a normal, mean times precision.
  double b = 0;   ///< For a normal, precision.

  /// Whether it is a distribution, and one whose draws doubles can tell apart.
  bool is_proper() const {
    constexpr double most_sds_squared = 1 / (program::least_kept_share * program::least_kept_share);
    return std::isnormal(b) &&
           (family == Family::normal ? a * a < most_sds_squared * b : a > 0 && a < 1e12 && b > 0);
  }
  /// Throws Overflow.
  [[gnu::always_inline]] Value draw(Random& random) const {
    if (family == Family::beta) return program::draw_beta(a, b, random);
    if (family == Family::gamma) return program::draw_gamma(a, Value::of_real(b), random);
    const double variance = 1 / b;
    return Value::of_real(a * variance + program::standard_normal(random) * std::sqrt(variance));
  }
  /// An MH move, by a random walk.
  [[gnu::always_inline]] Value walk(Value current, Random& random) const {
    const double step = best_stride * walk_step(random);
    if (family != Family::normal) return walk_in_logs(current, step, random);
    const double x = current.real();
    const double spread = std::sqrt(1 / b);
    const bool is_accepted = passes(-step * ((b * x - a) * spread + 0.5 * step), random);
    // Multiplying by the verdict leaves no branch to mispredict.
    return Value::of_real(x + step * spread * static_cast<double>(is_accepted));
  }
  Value walk_in_logs(Value current, double step, Random& random) const;
};

/// A conditional for any values of the other draws.
struct ConditionalForm {
  /// The two cells' sites, as ids from 1. With 0 for a null cell, it is an order that every run repeats.
  using Key = std::pair<std::uint32_t, std::uint32_t>;
  /// Adds its `a` and `b` times value / sd^2. A null cell counts as 1.
  struct Term {
    const Cell* sd;
    const Cell* value;
    double a = 0;
    double b = 0;
  };

  Conditional constant;
  std::map<Key, Term> terms;
};

// Both are about the touched draw, and give nothing if it has a use that is not conjugate. That is told from
// the graph's shape, never from the draw's value.

/// For a draw that decides no demand and no test.
std::optional<Conditional> conditional_now(const Trace& trace, Cell& draw);
/// For a draw that no factor reads through a step, with the barren draws integrated out. Nothing, too, if
/// another draw multiplies it.
std::optional<ConditionalForm> conditional_form(const Trace& trace, Cell& draw,
                                                const std::function<bool(const Cell&)>& is_barren);

}  // namespace bayesat::sample
