#pragma once

#include <cstddef>

namespace bayesat::eliminate {

/// A place in each of a step's three tables.
struct Offsets {
  std::size_t a = 0, b = 0, out = 0;

  Offsets operator+(const Offsets& other) const { return {a + other.a, b + other.b, out + other.out}; }
  Offsets operator*(std::size_t times) const { return {a * times, b * times, out * times}; }
};

}  // namespace bayesat::eliminate
