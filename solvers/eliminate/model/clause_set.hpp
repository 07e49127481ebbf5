// Clauses with occurrence lists, for subsumption and for summing out defined variables.
#pragma once

#include <deque>

#include "bayesat/base/budget.hpp"
#include "bayesat/eliminate/model/model.hpp"

namespace bayesat::eliminate {

class ClauseSet {
 public:
  ClauseSet(const Model& model, const Budget& budget);

  /// Simplifies until nothing changes or a linear allowance of steps is spent. Returns, by variable, whether
  /// it was summed out.
  std::vector<bool> reduce(const std::vector<bool>& frozen);
  bool changed() const { return changed_; }
  Lists<Lit> take() const;

 private:
  using Id = std::uint32_t;
  using Ids = std::span<const Id>;

  void add(std::span<const Lit> clause);
  void remove(Id clause);
  void touch(Id clause);
  /// The clauses that are left with this literal.
  Ids with(Lit member);
  void subsume_with(Id clause);
  bool sum_out(Var variable);
  bool find_gate(Lit output);
  bool never_both(Var variable);
  bool resolve(Id a, Id b, Var variable, Lists<Lit>& resolvents);
  void spend(std::size_t steps);

  Lists<Lit> clauses_;
  std::vector<bool> removed_;
  std::vector<std::uint64_t> signatures_;  ///< A bit for each variable, to rule subsumption out quickly.
  std::vector<std::vector<Id>> occurrences_;
  std::vector<std::uint32_t> counts_;  ///< By literal: the clauses left that have it.
  std::deque<Var> to_try_;
  std::vector<bool> queued_;
  std::vector<Id> gate_, pair_with_;
  std::vector<Lit> scratch_;
  std::size_t steps_left_;
  bool changed_ = false;
  Pacer pacer_;
};

}  // namespace bayesat::eliminate
