#include "bayesat/cli/numbers.hpp"

#include <fmt/core.h>

#include "bayesat/number/decimal.hpp"

namespace bayesat::cli {
namespace {

constexpr unsigned usual_digits = 17;
constexpr unsigned most_digits = usual_digits * 128;

/// Rounds one bound, with more digits while rounding would carry it onto the threshold or across it.
std::string rounded(const Rational& bound, Rounding rounding, const std::optional<Rational>& threshold) {
  const auto side = [&](const Rational& value) { return sgn(Rational(value - *threshold)); };
  const bool matters = threshold && (bound != *threshold || exact_decimal(bound));
  for (unsigned digits = usual_digits; matters && digits <= most_digits; digits *= 2) {
    std::string text = scientific(bound, digits, rounding);
    // A bound this small is past what can be read back, and far from any threshold that can be typed.
    if (std::abs(std::stol(text.substr(text.find('e') + 1))) > max_decimal_exponent) break;
    if (side(parse_rational(text)) == side(bound)) return text;
  }
  return scientific(bound, usual_digits, rounding);
}

/// Fractions of all assignments have a power of two below the line, which says more than its digits do.
std::string fraction(const Rational& value) {
  constexpr std::size_t largest_spelt_out = 32;
  const std::size_t exponent = bit_length(value.get_den()) - 1;
  if (exponent <= largest_spelt_out || value.get_den() != power_of_two(exponent)) return shortened(value);
  return fmt::format("{} / 2^{}", shortened(value.get_num()), exponent);
}

}  // namespace

DecimalBounds rounded_outward(const Bounds& bounds, const std::optional<Rational>& threshold) {
  return {rounded(bounds.lower, Rounding::down, threshold), rounded(bounds.upper, Rounding::up, threshold)};
}

std::string everyday(const std::string& scientific) {
  constexpr long smallest_plain = -5;
  constexpr long largest_plain = 5;
  const long exponent = std::stol(scientific.substr(scientific.find('e') + 1));
  if (exponent < smallest_plain || exponent > largest_plain) return scientific;
  return *exact_decimal(parse_rational(scientific));
}

std::string with_decimal(const Rational& value) {
  if (value.get_den() == 1) return shortened(value);
  constexpr unsigned digits = 10;
  const bool exact = scientific(value, digits, Rounding::down) == scientific(value, digits, Rounding::up);
  return fmt::format("{}{} {}", fraction(value), exact ? " =" : ", about",
                     everyday(scientific(value, digits)));
}

std::string describe(const Bounds& bounds, const std::optional<Rational>& threshold) {
  if (bounds.is_exact()) return with_decimal(bounds.lower);
  const DecimalBounds decimals = rounded_outward(bounds, threshold);
  return fmt::format("between {} and {}", everyday(decimals.lower), everyday(decimals.upper));
}

}  // namespace bayesat::cli
