// A model of the whole formula that agrees with the current assignment. The search enters no branch without
// one, so a learned clause can never spoil a count: nothing in the cache is ever withdrawn, threads can share
// it, and a component with only hidden variables counts 1 at sight.
//
// Solving each branch afresh would cost more than counting it. The old model is repaired instead: only the
// clauses that lose a true literal are looked at, and only variables met in conflicts are searched over.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "bayesat/search/activity.hpp"
#include "bayesat/search/propagator.hpp"

namespace bayesat::search {

class Witness {
 public:
  enum class Outcome { found, none, gave_up };
  /// For each variable, its true literal.
  using Model = std::vector<Literal>;

  /// `persist` is asked after each conflict whether to go on.
  Witness(const Formula& formula, Propagator& propagator, std::function<bool()> persist);

  /// Finds the first model, at level 0.
  Outcome start();
  /// Decides `literal` and repairs the model. Unless one is found, the decision is taken back.
  Outcome assume(Literal literal);

  const Model& model() const { return model_; }
  void adopt(const Model& model) { model_ = model; }
  /// The variables whose values the latest repair changed.
  std::span<const Variable> changed() const { return changed_; }
  const Activity& activity() const { return activity_; }
  std::uint64_t conflicts() const { return conflicts_; }

 private:
  Outcome search(std::size_t first_new, bool consistent);
  void analyse_conflict(std::uint32_t& level);
  void enlist(Literal literal);
  void backtrack(std::uint32_t level);
  std::optional<Literal> most_active();
  std::optional<Literal> next_repair();
  void finish();

  bool in_model(Literal literal) const { return model_[index(literal.variable())] == literal; }

  const Formula& formula_;
  Lists<std::uint32_t> long_clauses_of_;
  Propagator& propagator_;
  std::function<bool()> persist_;
  Model model_;
  std::vector<Variable> changed_;
  Activity activity_;
  std::uint64_t conflicts_ = 0;

  // The state of one search.
  std::vector<Variable> enlisted_;              ///< The variables that it decides by activity.
  std::vector<std::optional<Literal>> phases_;  ///< The last values of those.
  std::size_t checked_literals_ = 0;  ///< On the trail: they break no clause that the model satisfied.
  std::size_t checked_clauses_ = 0;   ///< Of the next literal.
};

}  // namespace bayesat::search
