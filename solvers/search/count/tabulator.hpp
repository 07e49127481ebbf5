// Truth tables for small components. A component of n variables without weights is counted by writing out its
// 2^n assignments as bits, and clearing those that each clause forbids. Vector instructions make that cheaper
// than a few decisions. This class renumbers the component's clauses for TruthTable, which does the rest.
#pragma once

#include <cstdint>
#include <vector>

#include "bayesat/search/count/truth_table.hpp"
#include "bayesat/search/tree/instance.hpp"

namespace bayesat::search {

class Tabulator {
 public:
  explicit Tabulator(const Instance& instance);

  /// The count, if the component suits a table.
  std::optional<std::uint64_t> count(Component component);
  std::uint64_t steps() const { return steps_; }

 private:
  bool collect_variables(Component component);
  void collect_clauses(Component component);
  SmallClause small(Literal literal) const { return literals_[literal.code()]; }

  const Instance& instance_;
  TruthTable table_;
  std::vector<Variable> variables_;  ///< The shown ones first.
  std::uint32_t shown_ = 0;
  std::vector<SmallClause> literals_;  ///< By code, as clauses; empty outside the component.
  std::vector<SmallClause> clauses_;
  std::uint64_t steps_ = 0;
};

}  // namespace bayesat::search
