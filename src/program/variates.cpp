// Drawing from each family: normals by the ziggurat and gammas by squeezing (both Marsaglia and Tsang, 2000),
// and large Poisson counts by transformed rejection (Hörmann, 1993).
#include <algorithm>
#include <numbers>

#include "bayesat/program/distribution.hpp"

namespace bayesat::program {
namespace {

/// Uniform in (0, 1].
double positive_unit(Random& random) {
  return 1 - random.unit();
}

double bell(double x) {
  return std::exp(-0.5 * x * x);
}

/// With this start, the top layer closes at the bell's peak.
constexpr double tail_start = 3.6541528853610088;

std::array<double, Ziggurat::layers + 1> layer_widths() noexcept {
  const double tail = std::sqrt(std::numbers::pi / 2) * std::erfc(tail_start / std::numbers::sqrt2);
  const double area = tail_start * bell(tail_start) + tail;
  std::array<double, Ziggurat::layers + 1> widths{area / bell(tail_start), tail_start};
  for (std::size_t i = 2; i < Ziggurat::layers; ++i) {
    widths[i] = std::sqrt(-2 * std::log(area / widths[i - 1] + bell(widths[i - 1])));
  }
  return widths;
}

double normal_tail(Random& random) {
  while (true) {
    const double beyond = -std::log(positive_unit(random)) / tail_start;
    if (-2 * std::log(positive_unit(random)) > beyond * beyond) return tail_start + beyond;
  }
}

/// For a shape of at least 1.
double standard_gamma(double shape, Random& random) {
  const double d = shape - 1.0 / 3;
  const double c = 1 / std::sqrt(9 * d);
  while (true) {
    const double z = standard_normal(random);
    const double root = 1 + c * z;
    if (root <= 0) continue;
    const double v = root * root * root;
    const double u = positive_unit(random);
    if (u < 1 - 0.0331 * (z * z) * (z * z) || std::log(u) < 0.5 * z * z + d * (1 - v + std::log(v)))
      return d * v;
  }
}

/// In logarithms, since small shapes give numbers that underflow.
double log_standard_gamma(double shape, Random& random) {
  const double larger = std::log(standard_gamma(shape + 1, random));
  return larger + std::log(positive_unit(random)) / shape;
}

Value count_of(double count) {
  if (!(count < 0x1p62)) throw Fault("this draw is too large: the limit is 2^62");
  return Value::of_integer(static_cast<std::int64_t>(count));
}

Value draw_poisson(const Distribution& distribution, Random& random) {
  const double rate = distribution.first();
  if (rate < 12) {
    const double limit = std::exp(-rate);
    std::int64_t count = 0;
    for (double product = random.unit(); product > limit; product *= random.unit()) ++count;
    return Value::of_integer(count);
  }
  const double b = 0.931 + 2.53 * std::sqrt(rate);
  const double a = -0.059 + 0.02483 * b;
  while (true) {
    const double u = random.unit() - 0.5;
    const double v = positive_unit(random);
    const double edge = 0.5 - std::abs(u);
    const double count = std::floor((2 * a / edge + b) * u + rate + 0.43);
    if (edge >= 0.07 && v <= 0.9277 - 3.6224 / (b - 2)) return count_of(count);
    if (count < 0 || (edge < 0.013 && v > edge)) continue;
    const double height = v * (1.1239 + 1.1328 / (b - 3.4)) / (a / (edge * edge) + b);
    if (std::log(height) <= distribution.score(count_of(count))) return count_of(count);
  }
}

Value real_of(double x) {
  if (!std::isfinite(x)) throw Fault("this draw is too large: the limit is about 1.8e308");
  return Value::of_real(x);
}

}  // namespace

const std::array<double, Ziggurat::layers + 1> Ziggurat::widths = layer_widths();

double Ziggurat::at_edge(double x, std::size_t layer, Random& random) {
  if (layer == 0) return std::copysign(normal_tail(random), x);
  const double low = bell(widths[layer]);
  return low + random.unit() * (bell(widths[layer + 1]) - low) < bell(x) ? x : standard_normal(random);
}

double draw_beta(double a, double b, Random& random) {
  const auto inside = [](double x) { return std::clamp(x, least_draw, greatest_beta); };
  if (a >= 1 && b >= 1) {
    const double first = standard_gamma(a, random);
    return inside(first / (first + standard_gamma(b, random)));
  }
  const double first = log_standard_gamma(a, random);
  return inside(1 / (1 + std::exp(log_standard_gamma(b, random) - first)));
}

double draw_gamma(double shape, double rate, Random& random) {
  const double x = shape >= 1 ? standard_gamma(shape, random) : std::exp(log_standard_gamma(shape, random));
  return std::max(x / rate, least_draw);
}

Value Distribution::draw_in_general(Random& random) const {
  switch (family_) {
    case Family::categorical: {
      const auto& entries = weights_->entries;
      return Value::of_integer(
          std::ranges::upper_bound(entries, random.unit(), {}, &Weights::Entry::cumulative) -
          entries.begin());
    }
    case Family::uniform_int:
      return value_at(random.below(value_count()));
    case Family::geometric:
      return count_of(std::floor(std::log(positive_unit(random)) / std::log1p(-a_)));
    case Family::poisson:
      return draw_poisson(*this, random);
    case Family::uniform:
      return real_of(std::min(a_ + (b_ - a_) * random.unit(), b_));
    case Family::normal:
      return real_of(a_ + b_ * standard_normal(random));
    case Family::beta:
      return real_of(draw_beta(a_, b_, random));
    case Family::gamma:
      return real_of(draw_gamma(a_, b_, random));
    default:
      return real_of(std::max(-std::log(positive_unit(random)) / a_, least_draw));
  }
}

}  // namespace bayesat::program
