// Whether some of a variable's clauses define it: whether they leave it at most one value, whatever the other
// variables are. That is so exactly when they are unsatisfiable with the variable struck out, which finds
// gates of every kind without a pattern for each.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "bayesat/formula/formula.hpp"
#include "bayesat/search/allowance.hpp"

namespace bayesat::search {

class DefinitionFinder {
 public:
  explicit DefinitionFinder(std::uint32_t variables) : bits_(variables) {}

  /// The positions of clauses that define `variable`, or none. Looks at up to 64 clauses over 64 other
  /// variables, the earliest first.
  std::vector<std::size_t> find(Variable variable, std::span<const Clause> clauses, Allowance& allowance);

 private:
  struct Row {
    std::uint64_t positive = 0;
    std::uint64_t negative = 0;
    std::size_t position = 0;
  };
  /// The rows, and the variables, that a refutation used.
  struct Core {
    std::uint64_t rows = 0;
    std::uint64_t variables = 0;
  };

  void add_row(Variable variable, Clause clause, std::size_t position);
  std::optional<Core> refute(std::uint64_t true_bits, std::uint64_t false_bits);

  std::vector<std::uint64_t> bits_;  ///< By variable; 0 for those in no row.
  std::vector<Variable> named_;
  std::vector<Row> rows_;
  std::size_t visits_ = 0;
};

}  // namespace bayesat::search
