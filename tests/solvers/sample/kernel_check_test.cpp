#include "bayesat/sample/compiled/tape_kernel.hpp"
#include "bayesat/support/catch.hpp"

namespace bayesat::sample {

TEST_CASE("the tape machine agrees with its twin on every instruction set") {
  for (const InstructionSet set : supported_instruction_sets()) {
    INFO(name(set));
    for (std::uint64_t seed = 0; seed < 500; ++seed)
      REQUIRE(agrees_with_twin(compiled_tape_kernel(set), seed));
    CHECK(tape_kernel(set) == compiled_tape_kernel(set));
  }
}

TEST_CASE("a tape machine that gets any one operation slightly wrong fails its check") {
  static int wrong;
  const TapeKernel planted = [](const TapeCode& code, std::span<const Tape> tapes, double candidate,
                                const double* state) {
    const double sum = compiled_tape_kernel(InstructionSet::baseline)(code, tapes, candidate, state);
    return static_cast<int>(code.instructions.back().code) == wrong ? sum + 1e-8 : sum;
  };
  for (wrong = static_cast<int>(Instruction::Code::add);
       wrong <= static_cast<int>(Instruction::Code::log_mass); ++wrong)
    CHECK_FALSE(agrees_with_twin(planted));
}

}  // namespace bayesat::sample
