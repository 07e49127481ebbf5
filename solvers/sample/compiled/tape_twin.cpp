// The tape machine's plain twin, which takes one row at a time, and the comparison that every copy of the
// kernel must pass.
#include <array>
#include <cmath>

#include "bayesat/base/kernel_choice.hpp"
#include "bayesat/base/random.hpp"
#include "bayesat/sample/compiled/tape_kernel.hpp"

namespace bayesat::sample {
namespace {

using Opcode = Instruction::Code;

double plain_operation(Opcode code, double a, double b, double c) {
  switch (code) {
    case Opcode::add:
      return a + b;
    case Opcode::subtract:
      return a - b;
    case Opcode::real_add:
      return std::abs(a + b) >= std::abs(a) * Tape::least_share ? a + b : NAN;
    case Opcode::real_subtract:
      return plain_operation(Opcode::real_add, a, -b, c);
    case Opcode::multiply:
      return a * b;
    case Opcode::divide:
      return b != 0 ? a / b : NAN;
    case Opcode::less:
      return std::isunordered(a, b) ? NAN : static_cast<double>(a < b);
    case Opcode::real_less:
      return a < b ? 1 : a > b ? 0 : NAN;
    case Opcode::equal:
      return std::isunordered(a, b) ? NAN : static_cast<double>(a == b);
    case Opcode::select:
      return a > 0 ? b : a == 0 ? c : NAN;
    case Opcode::abs:
      return std::abs(a);
    case Opcode::sqrt:
      return std::sqrt(a);
    case Opcode::exp:
      return std::abs(a) < Tape::max_exponent ? std::exp(a) : NAN;
    case Opcode::log:
      return a > 0 && std::isfinite(a) ? std::log(a) : NAN;
    default:
      return a <= 1 ? std::log(a) : NAN;
  }
}

/// Whether each operation gives the right sum over so many rows, with operands drawn from `values`.
bool sums_rightly(TapeKernel kernel, Random& random, std::span<const double> values, std::uint32_t rows) {
  const auto position = [&] { return random.below(static_cast<std::uint32_t>(values.size())); };
  const double candidate = values[position()], constant = values[position()];
  const std::uint32_t draw = position();
  TapeCode code{{{Opcode::candidate},
                 {.code = Opcode::constant, .number = constant},
                 {.code = Opcode::draw, .where = draw},
                 {Opcode::constants},
                 {Opcode::draws},
                 {}}};
  code.constants.resize(rows + Tape::max_lanes);
  code.draws.resize(rows + Tape::max_lanes);
  for (std::uint32_t row = 0; row < rows; ++row) {
    code.constants[row] = values[position()];
    code.draws[row] = position();
  }
  const Tape tape{.begin = 0, .shared = 3, .length = 6, .rows = rows};
  for (auto number = static_cast<int>(Opcode::add); number <= static_cast<int>(Opcode::log_mass); ++number) {
    const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
    const Instruction last{static_cast<Opcode>(number), byte(3 + number % 2), byte(number % 3),
                           byte((number + 2) % 5)};
    code.instructions.back() = last;
    double plain = 0;
    for (std::uint32_t row = 0; row < rows; ++row) {
      const std::array leaves{candidate, constant, values[draw], code.constants[row],
                              values[code.draws[row]]};
      plain += plain_operation(last.code, leaves[last.a], leaves[last.b], leaves[last.c]);
    }
    const double found = kernel(code, {&tape, 1}, candidate, values.data());
    // The order of the sum differs, and so do the last digits of exp and log.
    constexpr double tolerance = 1e-12;
    const bool same = std::isfinite(plain) ? std::abs(found - plain) <= tolerance * (1 + std::abs(plain))
                                           : found == plain || (std::isnan(found) && std::isnan(plain));
    if (!same) return false;
  }
  return true;
}

}  // namespace

bool agrees_with_twin(TapeKernel kernel, std::uint64_t seed) {
  Random random(seed);
  constexpr std::array<double, 4> ordinary{0.1, 0.35, 0.8, 1};
  constexpr std::array<double, 6> awkward{0, -1.5, 2, 800, INFINITY, NAN};
  constexpr std::array<double, 5> close{1, -1, 1 + 0x1p-40, 1 + 0x1p-30, -0.3};
  std::array<double, 256> distinct;
  for (double& value : distinct) value = random.unit();
  // One row that gives NaN would hide all others in the sum, so such rows stand alone.
  return sums_rightly(kernel, random, distinct, Tape::max_lanes + 3) &&
         sums_rightly(kernel, random, ordinary, Tape::max_lanes + 3) &&
         sums_rightly(kernel, random, awkward, 1) && sums_rightly(kernel, random, close, 1);
}

TapeKernel tape_kernel(InstructionSet instructions) {
  static KernelCheck check([](InstructionSet set) { return agrees_with_twin(compiled_tape_kernel(set)); });
  return compiled_tape_kernel(check.widest_passing(instructions));
}

}  // namespace bayesat::sample
