#include "bayesat/search/count/truth_table.hpp"
#include "bayesat/support/catch.hpp"

namespace bayesat::search {

TEST_CASE("the truth table agrees with its twin on every instruction set") {
  for (const InstructionSet set : supported_instruction_sets()) {
    INFO(name(set));
    const TruthTable::Kernel kernel = TruthTable::compiled_kernel(set);
    CHECK(agrees_with_twin(kernel));
    for (std::uint32_t variables = 0; variables <= 14; ++variables) {
      for (std::uint32_t projected = 0; projected <= variables; ++projected)
        REQUIRE(agrees_with_twin(kernel, 100 * variables + projected, variables, projected));
    }
  }
}

TEST_CASE("a truth table that drops any one clause fails its check") {
  static std::size_t dropped;
  dropped = GENERATE(0, 1, 2, 3, 4, 5);
  CHECK_FALSE(agrees_with_twin([](std::span<const SmallClause> clauses, std::uint32_t variables,
                                  std::uint32_t projected, std::uint64_t* table) {
    std::vector<SmallClause> rest(clauses.begin(), clauses.end());
    rest.erase(rest.begin() + static_cast<std::ptrdiff_t>(dropped));
    return TruthTable::compiled_kernel(InstructionSet::baseline)(rest, variables, projected, table);
  }));
}

}  // namespace bayesat::search
