#include "bayesat/number/validate.hpp"

#include <string>

#include "bayesat/base/error.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat {

void validate(const Rational& number, std::string_view what) {
  if (number.get_den() == 1 || (number.get_den() > 0 && gcd(number.get_num(), number.get_den()) == 1)) return;
  throw InputError(std::string(what) + " is no fraction in lowest terms; build it with ratio()");
}

void validate_threshold(const Rational& threshold) {
  validate(threshold, "the threshold");
  if (threshold < 0 || threshold > 1)
    throw InputError("the threshold " + shortened(threshold) + " is outside [0, 1]");
}

}  // namespace bayesat
