// Numbers as text. A decimal is read as the rational it spells, and rounding happens only in printing.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "bayesat/number/exact.hpp"

namespace bayesat {

/// The largest power of ten that a typed exponent may ask for.
inline constexpr long max_decimal_exponent = 1'000'000;

/// Reads `1/2`, `0.174`, `1e-30`, `.5` or `1.`, with an optional sign. Throws InputError for anything else.
Rational parse_rational(std::string_view text);

enum class Rounding { down, up, nearest };

/// Such as `2.7e-1`, `1e0` or `0`: at most `digits` significant digits, without trailing zeros. Down is
/// towards minus infinity, and a tie for nearest goes up.
std::string scientific(const Rational& value, unsigned digits, Rounding rounding = Rounding::nearest);

/// The shortest decimal within the bounds, in scientific form. If they are too close to hold one of `digits`
/// digits, it is a nearest one, which still lies between the bounds rounded outward to as many digits.
std::string approximation(const Bounds& bounds, unsigned digits = 17);

/// Such as `0.174` or `-25`, if some decimal spells the value exactly.
std::optional<std::string> exact_decimal(const Rational& value);

/// The base-10 logarithm of |value| to 15 significant digits, or `-inf` for 0.
std::string log10_text(const Rational& value);

/// The integer or fraction, with the middle of any part of over `most_digits` digits left out, as in
/// `1234567890...1234567890 (4900 digits)`.
std::string shortened(const Rational& value, std::size_t most_digits = 60);

}  // namespace bayesat
