// The vector instructions that kernels are compiled for, one of which is chosen at run time.
#pragma once

#include <string_view>
#include <type_traits>
#include <vector>

namespace bayesat {

/// `baseline` is whatever every processor of the build's architecture has, such as NEON on 64-bit Arm.
enum class InstructionSet { baseline, avx2, avx512 };

/// Those that this processor runs, the widest last.
std::vector<InstructionSet> supported_instruction_sets();
InstructionSet best_instruction_set();
std::string_view name(InstructionSet set);

}  // namespace bayesat

// For a kernel's file, which Highway compiles once for each set: FUNCTION as compiled for SET. Highway's own
// dispatch lives in its shared library, whose start-up calibrates a timer for longer than a small job takes.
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

}  // namespace bayesat
