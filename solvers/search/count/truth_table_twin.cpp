// The truth table's plain twin, which tries one assignment at a time, and the comparison that every copy of
// the kernel must pass.
#include <algorithm>
#include <array>

#include "bayesat/base/kernel_choice.hpp"
#include "bayesat/base/random.hpp"
#include "bayesat/search/count/truth_table.hpp"

namespace bayesat::search {
namespace {

std::uint64_t plain_count(std::span<const SmallClause> clauses, std::uint32_t variables,
                          std::uint32_t projected) {
  std::uint64_t count = 0;
  for (std::uint32_t first = 0; first < 1U << projected; ++first) {
    bool extends = false;
    for (std::uint32_t values = first; values < 1U << variables && !extends; values += 1U << projected) {
      extends = std::ranges::all_of(clauses, [values](const SmallClause& clause) {
        return ((values & clause.positive) | (~values & clause.negative)) != 0;
      });
    }
    count += extends ? 1 : 0;
  }
  return count;
}

InstructionSet widest_passing(InstructionSet wanted) {
  static KernelCheck check(
      [](InstructionSet set) { return agrees_with_twin(TruthTable::compiled_kernel(set)); });
  return check.widest_passing(wanted);
}

}  // namespace

bool agrees_with_twin(TruthTable::Kernel kernel, std::uint64_t seed, std::uint32_t variables,
                      std::uint32_t projected) {
  Random random(seed);
  // Every variable is in two clauses, once with each sign.
  std::array<SmallClause, 6> clauses;
  for (std::uint32_t variable = 0; variable < variables; ++variable) {
    const std::size_t first = variable % clauses.size(), step = 1 + random.below(clauses.size() - 1);
    clauses[first].positive |= 1U << variable;
    clauses[(first + step) % clauses.size()].negative |= 1U << variable;
  }
  return TruthTable(kernel).count(clauses, variables, projected) ==
         plain_count(clauses, variables, projected);
}

TruthTable::TruthTable(InstructionSet instructions)
    : kernel_(compiled_kernel(widest_passing(instructions))) {}

}  // namespace bayesat::search
