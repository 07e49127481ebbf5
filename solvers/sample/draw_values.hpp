// The values of some numbered draws, in flat arrays.
#pragma once

#include <limits>
#include <vector>

#include "bayesat/program/value.hpp"

namespace bayesat::sample {

/// A boolean counts as 0 or 1.
inline double as_number(program::Value value) {
  return value.kind == program::Value::Kind::boolean ? static_cast<double>(value.word) : value.real();
}

/// For arithmetic in plain doubles. NaN, which makes that give up, stands for a number that it would round to
/// another. A number below the least double is 0, where it gives up if that could matter.
inline double as_plain_number(program::Value value) {
  if (value.kind == program::Value::Kind::real) return value.real();
  const double number = as_number(value);
  return value.kind == program::Value::Kind::extended && number != 0
             ? std::numeric_limits<double>::quiet_NaN()
             : number;
}

struct DrawValues {
  std::vector<program::Value> values;
  /// The same, for arithmetic. Others may keep more numbers after them.
  std::vector<double> numbers;

  void set(std::uint32_t draw, program::Value value) {
    values[draw] = value;
    numbers[draw] = as_plain_number(value);
  }
};

}  // namespace bayesat::sample
