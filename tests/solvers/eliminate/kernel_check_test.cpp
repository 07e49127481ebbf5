#include "bayesat/base/kernel_choice.hpp"
#include "bayesat/eliminate/contract/kernel.hpp"
#include "bayesat/support/catch.hpp"

namespace bayesat::eliminate {

TEST_CASE("the contraction kernel agrees with its twin on every instruction set") {
  for (const InstructionSet set : supported_instruction_sets()) {
    INFO(name(set));
    for (std::uint64_t seed = 0; seed < 500; ++seed) REQUIRE(agrees_with_twin(compiled_kernel(set), seed));
    CHECK(kernel_for(set).multiply == compiled_kernel(set).multiply);
  }
}

TEST_CASE("a contraction kernel that is wrong in one place of one ring is not used") {
  static Ring ring;
  static std::size_t place;
  static const Kernel right = compiled_kernel(InstructionSet::baseline);
  static const Kernel planted{[](const Tile& tile) {
                                right.multiply(tile);
                                if (tile.ring == ring) tile.out[place] += 1;
                              },
                              right.range};
  ring = GENERATE(Ring::sum, Ring::max, Ring::residues);
  place = GENERATE(0, 35, 60);
  KernelCheck check(
      [](InstructionSet set) { return agrees_with_twin(set == InstructionSet::baseline ? right : planted); });
  CHECK_FALSE(agrees_with_twin(planted));
  CHECK(check.widest_passing(best_instruction_set()) == InstructionSet::baseline);
  CHECK_FALSE(agrees_with_twin({right.multiply, [](std::span<const double> values) {
                                  return Range{0, right.range(values).greatest};
                                }}));
}

}  // namespace bayesat::eliminate
