// The vector instructions that kernels are compiled for, one of which is chosen at run time.
#pragma once

#include <string_view>
#include <vector>

namespace bayesat {

/// `baseline` is whatever every processor of the build's architecture has, such as NEON on 64-bit Arm.
enum class InstructionSet { baseline, avx2, avx512 };

/// Those that this processor runs, the widest last.
std::vector<InstructionSet> supported_instruction_sets();
InstructionSet best_instruction_set();
std::string_view name(InstructionSet set);

}  // namespace bayesat
