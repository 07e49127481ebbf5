// Reads a decimal or a fraction as the rational that it spells.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cstdlib>

#include "bayesat/base/error.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat {
namespace {

bool take(std::string_view& text, char wanted) {
  if (!text.starts_with(wanted)) return false;
  text.remove_prefix(1);
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const auto end = std::ranges::find_if(text, [](char letter) { return letter < '0' || letter > '9'; });
  const std::string_view digits(text.begin(), end);
  text.remove_prefix(digits.size());
  return digits;
}

/// Whether the sign, if there is one, is a minus.
bool take_sign(std::string_view& text) {
  return !take(text, '+') && take(text, '-');
}

[[noreturn]] void refuse(std::string_view text, std::string_view cause) {
  throw InputError(fmt::format("'{:.40}{}' {}", text, text.size() > 40 ? "..." : "", cause));
}

Integer integer_in(const std::string& digits) {
  unsigned long word = 0;
  const bool fits = std::from_chars(digits.data(), digits.data() + digits.size(), word).ec == std::errc();
  return fits ? Integer(word) : Integer(digits, 10);
}

}  // namespace

Rational parse_rational(std::string_view text) {
  constexpr std::string_view not_a_number = "is not a number; write one like 0.25, 1e-3 or 1/4";
  std::string_view rest = text;
  const int sign = take_sign(rest) ? -1 : 1;
  std::string digits(take_digits(rest));
  if (!digits.empty() && take(rest, '/')) {
    const std::string below(take_digits(rest));
    if (below.empty() || !rest.empty()) refuse(text, not_a_number);
    const Integer denominator(below, 10);
    if (denominator == 0) refuse(text, "divides by zero");
    return ratio(sign * Integer(digits, 10), denominator);
  }
  const std::string_view decimals = take(rest, '.') ? take_digits(rest) : "";
  digits += decimals;
  long exponent = 0;
  if (take(rest, 'e') || take(rest, 'E')) {
    const bool negative = take_sign(rest);
    const std::string_view power = take_digits(rest);
    if (power.empty()) refuse(text, not_a_number);
    for (const char digit : power)
      exponent = std::min(10 * exponent + (digit - '0'), max_decimal_exponent + 1);
    if (negative) exponent = -exponent;
  }
  if (digits.empty() || !rest.empty()) refuse(text, not_a_number);
  if (std::labs(exponent) > max_decimal_exponent) {
    refuse(text, fmt::format("has an exponent beyond the limit of {}", max_decimal_exponent));
  }
  exponent -= static_cast<long>(decimals.size());
  Rational value;
  value.get_num() = integer_in(digits);
  value.get_num() *= sign;
  if (exponent > 0) value.get_num() *= power_of_ten(static_cast<std::size_t>(exponent));
  if (exponent < 0) value.get_den() = power_of_ten(static_cast<std::size_t>(-exponent));
  value.canonicalize();
  return value;
}

}  // namespace bayesat
