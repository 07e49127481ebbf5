#include <stdexcept>

#include "bayesat/base/kernel_choice.hpp"
#include "bayesat/support/catch.hpp"

namespace bayesat {

TEST_CASE("a kernel that passes is compared once, and no narrower one is") {
  static int comparisons = 0;
  KernelCheck check([](InstructionSet) { return ++comparisons > 0; });
  CHECK(check.widest_passing(InstructionSet::avx512) == best_instruction_set());
  CHECK(check.widest_passing(InstructionSet::avx512) == best_instruction_set());
  CHECK(comparisons == 1);
  CHECK(check.widest_passing(InstructionSet::baseline) == InstructionSet::baseline);
}

TEST_CASE("a wrong kernel gives way to the next narrower one, or else stops the run") {
  const std::vector<InstructionSet> sets = supported_instruction_sets();
  KernelCheck widest_is_wrong([](InstructionSet set) { return set != best_instruction_set(); });
  if (sets.size() > 1) CHECK(widest_is_wrong.widest_passing(sets.back()) == sets[sets.size() - 2]);
  KernelCheck all_are_wrong([](InstructionSet) { return false; });
  CHECK_THROWS_AS(all_are_wrong.widest_passing(sets.back()), std::logic_error);
}

}  // namespace bayesat
