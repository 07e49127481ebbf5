// Counts a formula of a few variables by writing out its truth table, a vector of assignments at a time.
// The table starts with nine variables and doubles for each further one. A clause is applied once its last
// variable is in, and only to the rows that falsify its other high literals, so rare variables belong last.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bayesat/base/instruction_set.hpp"

namespace bayesat::search {

/// A bit for each variable.
struct SmallClause {
  std::uint32_t positive = 0;
  std::uint32_t negative = 0;
};

class TruthTable {
 public:
  static constexpr std::uint32_t most_variables = 24;

  explicit TruthTable(InstructionSet instructions);

  /// The number of assignments to the first `shown` variables that extend to a model.
  std::uint64_t count(std::span<const SmallClause> clauses, std::uint32_t variables, std::uint32_t shown);

 private:
  std::uint64_t (*kernel_)(std::span<const SmallClause>, std::uint32_t, std::uint32_t, std::uint64_t*);
  std::vector<SmallClause> sorted_;
  std::vector<std::uint64_t> words_;
};

}  // namespace bayesat::search
