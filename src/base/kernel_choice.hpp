// How a vector kernel is chosen. Highway compiles a kernel's file once for each instruction set, and the
// processor decides which copy runs. That copy may never have run where the program was built and tested, so
// before its first use it must agree with a plain twin on one small input. If it does not, the next narrower
// set takes its place.
//
// Highway's own dispatch is not used: it lives in a shared library, whose start-up calibrates a timer for
// longer than a small job takes. A kernel's file includes this header before Highway's.
#pragma once

#include <array>
#include <atomic>
#include <type_traits>

#include "bayesat/base/instruction_set.hpp"

// Only the sets of InstructionSet are compiled. Arm's SVE vectors have no size, so no class could hold one.
#define HWY_DISABLED_TARGETS \
  (HWY_SSSE3 | HWY_SSE4 | (HWY_AVX3 - 1) | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)

/// FUNCTION as compiled for SET.
#define BAYESAT_KERNEL_FOR(SET, FUNCTION)                                                  \
  ::bayesat::choose_kernel(SET, &HWY_STATIC_DISPATCH(FUNCTION), HWY_CHOOSE_AVX2(FUNCTION), \
                           HWY_CHOOSE_AVX3(FUNCTION))

namespace bayesat {

/// A set that the build lacks is a null pointer.
template <class Kernel>
Kernel choose_kernel(InstructionSet set, Kernel baseline, std::type_identity_t<Kernel> avx2,
                     std::type_identity_t<Kernel> avx512) {
  const Kernel chosen = set == InstructionSet::avx512 ? avx512 : set == InstructionSet::avx2 ? avx2 : nullptr;
  return chosen != nullptr ? chosen : baseline;
}

/// Remembers which copies of one kernel agree with its plain twin. Threads may share it.
class KernelCheck {
 public:
  explicit constexpr KernelCheck(bool (*agrees)(InstructionSet)) : agrees_(agrees) {}

  /// The widest set, up to `wanted`, that the processor runs and whose copy agrees. Throws std::logic_error
  /// if there is none.
  InstructionSet widest_passing(InstructionSet wanted);

 private:
  enum class Verdict { untried, passed, failed };

  bool (*agrees_)(InstructionSet);
  std::array<std::atomic<Verdict>, static_cast<std::size_t>(InstructionSet::avx512) + 1> verdicts_{};
};

}  // namespace bayesat
