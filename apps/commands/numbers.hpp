// How reports show numbers.
#pragma once

#include <optional>
#include <string>

#include "bayesat/formats/json.hpp"
#include "bayesat/number/exact.hpp"

namespace bayesat::commands {

struct DecimalBounds {
  Json::Decimal lower;
  Json::Decimal upper;
  unsigned digits = 0;
};

/// Rounded outward to 17 digits, or to as many more, up to 2,176, as keep them clear of a threshold.
DecimalBounds rounded_outward(const Bounds& bounds, const std::optional<Rational>& threshold = {});

/// A number of models, or a bound on one: an integer wherever it is whole.
inline Json count_json(const Rational& value) {
  return value.get_den() == 1 ? Json(value.get_num()) : Json(value);
}

/// A decimal in scientific form, as a person would write it: 2.7e-1 as 0.27, but 1e-400 as it is.
std::string everyday(const std::string& scientific);

/// "27/100 = 0.27" or "1/3, about 0.333333", with very long numbers shortened.
std::string with_decimal(const Rational& value);

/// The same when the bounds meet, and otherwise "between 0.25 and 0.5".
std::string describe(const Bounds& bounds, const std::optional<Rational>& threshold = {});

}  // namespace bayesat::commands
