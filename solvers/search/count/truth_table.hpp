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

  using Kernel = std::uint64_t (*)(std::span<const SmallClause>, std::uint32_t, std::uint32_t,
                                   std::uint64_t*);

  /// Uses the kernel's copy for these instructions, or a narrower one if that fails its check.
  explicit TruthTable(InstructionSet instructions);
  explicit TruthTable(Kernel kernel) : kernel_(kernel) {}
  /// The copy for these instructions, unchecked.
  static Kernel compiled_kernel(InstructionSet instructions);

  /// The number of assignments to the first `projected` variables that extend to a model.
  std::uint64_t count(std::span<const SmallClause> clauses, std::uint32_t variables, std::uint32_t projected);

 private:
  Kernel kernel_;
  std::vector<SmallClause> sorted_;
  std::vector<std::uint64_t> words_;
};

/// Compares the kernel with its plain twin on one random formula. By default that is the smallest whose table
/// is doubled, projected and still summed by vectors.
bool agrees_with_twin(TruthTable::Kernel kernel, std::uint64_t seed = 0, std::uint32_t variables = 10,
                      std::uint32_t projected = 9);

}  // namespace bayesat::search
