// The machine that runs tapes. Booleans are 0 and 1, and NaN passes through every operation that reads it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bayesat/base/instruction_set.hpp"

namespace bayesat::sample {

/// Writes the register of its own position in the tape.
struct Instruction {
  enum class Code : std::uint8_t {
    candidate,  ///< The value being tried.
    constant,   ///< `number`
    draw,       ///< The state's number at `where`.
    constants,  ///< A column, from `where`.
    draws,      ///< Likewise.
    // Of registers:
    add,
    subtract,
    /// These two give NaN where the operands cancel, so that digits which doubles have dropped might decide.
    real_add,
    real_subtract,
    multiply,
    divide,
    less,
    real_less,  ///< NaN for a tie, which rounding may have made.
    equal,
    select,  ///< test, then, else
    abs,
    sqrt,
    exp,
    log,
    log_mass,  ///< Of a number in [0, 1].
  };

  Code code;
  std::uint8_t a = 0, b = 0, c = 0;
  std::uint32_t where = 0;
  double number = 0;

  bool is_leaf() const { return code < Code::add; }
};

struct Tape {
  static constexpr std::size_t max_length = 250;
  /// Columns are padded to a multiple of this.
  static constexpr std::size_t max_lanes = 8;
  /// `exp` gives NaN from here on, in either direction: Highway's holds up to 706, and gives 0 early.
  static constexpr double max_exponent = 700;
  /// Operands cancel if their sum is less than this share of one of them.
  static constexpr double least_share = 0x1p-36;

  std::uint32_t begin;
  std::uint16_t shared;  ///< This many instructions come first, and are the same for every row.
  std::uint16_t length;
  std::uint32_t rows;
};

struct TapeCode {
  std::vector<Instruction> instructions;
  std::vector<double> constants;
  std::vector<std::int64_t> draws;
};

/// Sums each tape's last register over its rows.
using TapeKernel = double (*)(const TapeCode& code, std::span<const Tape> tapes, double candidate,
                              const double* state);

/// The copy for these instructions, or a narrower one if that fails its check.
TapeKernel tape_kernel(InstructionSet instructions);

/// The copy for these instructions, unchecked.
TapeKernel compiled_tape_kernel(InstructionSet instructions);
/// Compares each operation with its plain twin, on a few random rows.
bool agrees_with_twin(TapeKernel kernel, std::uint64_t seed = 0);

}  // namespace bayesat::sample
