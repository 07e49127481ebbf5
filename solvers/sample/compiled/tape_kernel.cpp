#include "bayesat/sample/compiled/tape_kernel.hpp"

#include <array>
#include <cassert>
#include <limits>

#include "bayesat/base/kernel_choice.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bayesat/sample/compiled/tape_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
// After the two above.
#include <hwy/contrib/math/math-inl.h>

HWY_BEFORE_NAMESPACE();
namespace bayesat::sample::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<double, Tape::max_lanes> tag;
using Vector = hn::Vec<decltype(tag)>;
using Limits = std::numeric_limits<double>;

struct Machine {
  const TapeCode& code;
  double candidate;
  const double* state;
  double* registers;

  HWY_INLINE Vector at(std::size_t position) const {
    return hn::Load(tag, registers + position * hn::Lanes(tag));
  }
  HWY_INLINE static Vector all(double number) { return hn::Set(tag, number); }
  template <class Mask>
  HWY_INLINE static Vector only_if(Mask is_valid, Vector value) {
    return hn::IfThenElse(is_valid, value, all(Limits::quiet_NaN()));
  }
  template <class Mask>
  HWY_INLINE static Vector truth(Mask holds, Vector a, Vector b) {
    return only_if(hn::Or(hn::Le(a, b), hn::Gt(a, b)), hn::IfThenElseZero(holds, all(1)));
  }

  HWY_INLINE static Vector unless_cancelled(Vector sum, Vector operand) {
    return only_if(hn::Ge(hn::Abs(sum), hn::Mul(hn::Abs(operand), all(Tape::least_share))), sum);
  }

  HWY_INLINE Vector result(const Instruction& one, std::size_t row) const {
    using Code = Instruction::Code;
    const Vector zero = hn::Zero(tag);
    switch (one.code) {
      case Code::candidate:
        return all(candidate);
      case Code::constant:
        return all(one.number);
      case Code::draw:
        return all(state[one.where]);
      case Code::constants:
        return hn::LoadU(tag, &code.constants[one.where + row]);
      case Code::draws:
        return hn::GatherIndex(tag, state,
                               hn::LoadU(hn::RebindToSigned<decltype(tag)>(), &code.draws[one.where + row]));
      case Code::add:
        return hn::Add(at(one.a), at(one.b));
      case Code::subtract:
        return hn::Sub(at(one.a), at(one.b));
      case Code::real_add:
        return unless_cancelled(hn::Add(at(one.a), at(one.b)), at(one.a));
      case Code::real_subtract:
        return unless_cancelled(hn::Sub(at(one.a), at(one.b)), at(one.a));
      case Code::multiply:
        return hn::Mul(at(one.a), at(one.b));
      case Code::divide:
        return only_if(hn::Gt(hn::Abs(at(one.b)), zero), hn::Div(at(one.a), at(one.b)));
      case Code::less:
        return truth(hn::Lt(at(one.a), at(one.b)), at(one.a), at(one.b));
      case Code::real_less:
        return hn::IfThenElse(hn::Lt(at(one.a), at(one.b)), all(1),
                              only_if(hn::Gt(at(one.a), at(one.b)), zero));
      case Code::equal:
        return truth(hn::Eq(at(one.a), at(one.b)), at(one.a), at(one.b));
      case Code::select:
        return hn::IfThenElse(hn::Gt(at(one.a), zero), at(one.b),
                              only_if(hn::Eq(at(one.a), zero), at(one.c)));
      case Code::abs:
        return hn::Abs(at(one.a));
      case Code::sqrt:
        return hn::Sqrt(at(one.a));
      case Code::exp:
        return only_if(hn::Lt(hn::Abs(at(one.a)), all(Tape::max_exponent)), hn::Exp(tag, at(one.a)));
      default:
        break;
    }
    const Vector x = at(one.a);
    const bool is_mass = one.code == Code::log_mass;
    const Vector log =
        only_if(hn::And(hn::Gt(x, zero), hn::Le(x, all(is_mass ? 1 : Limits::max()))), hn::Log(tag, x));
    return is_mass ? hn::IfThenElse(hn::Eq(x, zero), all(-Limits::infinity()), log) : log;
  }
};

}  // namespace

double sum_tapes(const TapeCode& code, std::span<const Tape> tapes, double candidate, const double* state) {
  alignas(64) std::array<double, Tape::max_length * Tape::max_lanes> registers;
  const Machine machine{code, candidate, state, registers.data()};
  const std::size_t lanes = hn::Lanes(tag);
  Vector sum = hn::Zero(tag);
  for (const Tape& tape : tapes) {
    assert(tape.length > 0 && tape.length <= Tape::max_length && tape.shared <= tape.length);
    const Instruction* const instructions = &code.instructions[tape.begin];
    for (std::size_t row = 0; row < tape.rows; row += lanes) {
      for (std::size_t i = row == 0 ? 0 : tape.shared; i < tape.length; ++i) {
        hn::Store(machine.result(instructions[i], row), tag, &registers[i * lanes]);
      }
      sum = hn::Add(sum, hn::IfThenElseZero(hn::FirstN(tag, std::min(lanes, tape.rows - row)),
                                            machine.at(tape.length - 1)));
    }
  }
  return hn::GetLane(hn::SumOfLanes(tag, sum));
}

}  // namespace bayesat::sample::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bayesat::sample {

TapeKernel compiled_tape_kernel(InstructionSet instructions) {
  return BAYESAT_KERNEL_FOR(instructions, sum_tapes);
}

}  // namespace bayesat::sample
#endif
