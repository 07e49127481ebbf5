// The values of some numbered draws, in flat arrays.
#pragma once

#include <vector>

#include "bayesat/program/value.hpp"

namespace bayesat::sample {

/// A boolean counts as 0 or 1.
inline double as_number(program::Value value) {
  return value.kind == program::Value::Kind::boolean ? static_cast<double>(value.word) : value.real();
}

struct DrawValues {
  std::vector<program::Value> values;
  /// The same, for arithmetic. Others may keep more numbers after them.
  std::vector<double> numbers;

  void set(std::uint32_t draw, program::Value value) {
    values[draw] = value;
    numbers[draw] = as_number(value);
  }
};

}  // namespace bayesat::sample
