// A model of the whole formula that agrees with the current assignment. Learned clauses follow from the whole
// formula, so beside an unsatisfiable component they would spoil the counts of its siblings. The search uses
// them only in branches that have a witness: nothing in the cache is ever withdrawn, threads can share it,
// and a component with only hidden variables counts 1 at sight.
//
// Solving each branch afresh would cost more than counting it. The old model is repaired instead: only the
// clauses that lose a true literal are looked at, and only variables met in conflicts are searched over.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "bayesat/search/sat/activity.hpp"
#include "bayesat/search/sat/propagator.hpp"

namespace bayesat::search {

class Witness {
 public:
  enum class Outcome { found, none, too_hard, paused };
  static constexpr std::uint64_t unlimited = ~std::uint64_t{0};
  /// For each variable, its true literal.
  using Model = std::vector<Literal>;

  /// `may_continue` is asked after each conflict whether to go on.
  Witness(const Formula& formula, Propagator& propagator, std::function<bool()> may_continue);

  /// Finds the first model. After `conflict_limit` conflicts the search is too hard.
  Outcome start(std::uint64_t conflict_limit = unlimited);
  /// Makes the model agree with the latest decision, which propagation found `consistent` or not. It may add
  /// implied literals to that level. If there is no model, the decision is taken back.
  Outcome repair(bool consistent, std::uint64_t conflict_limit = unlimited);

  const Model& model() const { return model_; }
  /// For assertions: whether the model agrees with the assignment, and satisfies the formula.
  bool is_valid() const;
  void adopt(const Model& model) { model_ = model; }
  /// The variables whose values the latest repair changed.
  std::span<const Variable> changed() const { return changed_; }
  Activity& activity() { return activity_; }
  std::uint64_t conflicts() const { return conflicts_; }

 private:
  Outcome search(std::size_t first_new, bool consistent, std::uint64_t conflict_limit);
  Outcome refute();
  Outcome finish(std::uint32_t base, Outcome outcome);
  std::uint32_t analyse_conflict();
  void make_candidate(Literal literal);
  void backtrack(std::uint32_t level);
  std::optional<Literal> most_active();
  std::optional<Literal> next_repair();

  bool in_model(Literal literal) const { return model_[index(literal.variable())] == literal; }

  const Formula& formula_;
  Lists<std::uint32_t> long_clauses_of_;
  Propagator& propagator_;
  std::function<bool()> may_continue_;
  Model model_;
  std::vector<Variable> changed_;
  Activity activity_;
  std::uint64_t conflicts_ = 0;

  // The state of one search.
  std::vector<Variable> candidates_;            ///< The variables that it decides by activity.
  std::vector<std::optional<Literal>> phases_;  ///< The last values of those.
  std::size_t checked_literals_ = 0;  ///< On the trail: they break no clause that the model satisfied.
  std::size_t checked_clauses_ = 0;   ///< Of the next literal.
};

}  // namespace bayesat::search
