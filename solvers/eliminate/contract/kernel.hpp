// The innermost loops of a contraction, on vectors of doubles: one loop nest for three kinds of arithmetic.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "bayesat/base/instruction_set.hpp"

namespace bayesat::eliminate {

/// A place in each of a step's three tables.
struct Offsets {
  std::size_t a = 0, b = 0, out = 0;

  Offsets operator+(const Offsets& other) const { return {a + other.a, b + other.b, out + other.out}; }
  Offsets operator*(std::size_t times) const { return {a * times, b * times, out * times}; }
};

enum class Ring {
  sum,       ///< Sums of products, rounded.
  max,       ///< The largest product, rounded.
  residues,  ///< Sums of products modulo primes just below 2^49, exactly. No value exceeds 2^48 + 1 in size.
};

/// Lanes come in multiples of this, which every vector length divides.
inline constexpr std::size_t lane_multiple = 8;

/// For each row: out[row][0..width) = the sum over the terms of a[row + term][0..width) * b[row + term][...].
struct Tile {
  Ring ring = Ring::sum;
  const double* a = nullptr;
  const double* b = nullptr;
  double* out = nullptr;
  std::size_t width = 1;
  bool b_is_scalar = false;  ///< One value of b serves a whole run.
  bool accumulate = false;   ///< Adds to what `out` holds.
  std::span<const Offsets> rows, terms;
  /// One prime, or with lanes one for each place in a run; and their reciprocals.
  const double* primes = nullptr;
  const double* inverses = nullptr;
  /// With lanes, a run is one number, and these say which runs are not zero; the others are never read or
  /// written. Offsets then count runs, not doubles. A scalar b needs no flags.
  const std::uint8_t* a_live = nullptr;
  const std::uint8_t* b_live = nullptr;
  std::uint8_t* out_live = nullptr;
};

/// The least and the greatest of the positive values; infinity and 0 if there are none.
struct Range {
  double least, greatest;
};

struct Kernel {
  void (*multiply)(const Tile&);
  Range (*range)(std::span<const double>);
};

/// The copy for these instructions, or a narrower one if that fails its check.
Kernel kernel_for(InstructionSet instructions);

/// The copy for these instructions, unchecked.
Kernel compiled_kernel(InstructionSet instructions);
/// Compares each kind of arithmetic with its plain twin, on one small random input.
bool agrees_with_twin(const Kernel& kernel, std::uint64_t seed = 0);

}  // namespace bayesat::eliminate
