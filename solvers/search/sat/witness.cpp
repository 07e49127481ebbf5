#include "bayesat/search/sat/witness.hpp"

#include <algorithm>
#include <cassert>

#include "bayesat/search/problem.hpp"

namespace bayesat::search {
namespace {

/// Most repairs take a few conflicts, so only hard refutations ever restart.
constexpr std::uint64_t conflicts_per_restart = 512;
/// A longer jump mostly undoes decisions in unrelated parts of a large formula, which would make the search
/// quadratic. It goes back one level instead (after Nadel and Ryvchin, 2018).
constexpr std::uint32_t longest_jump = 100;

/// Luby's sequence 1, 1, 2, 1, 1, 2, 4, ... by Knuth's reluctant doubling.
class Restarts {
 public:
  bool due_after_conflict() {
    if (++conflicts_ < conflicts_per_restart * length_) return false;
    conflicts_ = 0;
    const bool run_ends = (run_ & (0 - run_)) == length_;
    run_ += run_ends ? 1 : 0;
    length_ = run_ends ? 1 : 2 * length_;
    return true;
  }

 private:
  std::uint64_t run_ = 1;
  std::uint64_t length_ = 1;
  std::uint64_t conflicts_ = 0;
};

}  // namespace

Witness::Witness(const Formula& formula, Propagator& propagator, std::function<bool()> may_continue)
    : formula_(formula),
      long_clauses_of_(occurrences(formula, 3)),
      propagator_(propagator),
      may_continue_(std::move(may_continue)),
      activity_(formula.variables),
      phases_(formula.variables) {}

Witness::Outcome Witness::start(std::uint64_t conflict_limit) {
  model_.clear();
  for (std::uint32_t i = 0; i < formula_.variables; ++i) {
    model_.push_back(negative(Variable{i}));
    make_candidate(model_.back());
    activity_.push(Variable{i});
  }
  const Outcome outcome = search(0, true, conflict_limit);
  if (outcome != Outcome::found) model_.clear();
  return outcome;
}

Witness::Outcome Witness::repair(bool consistent, std::uint64_t conflict_limit) {
  changed_.clear();
  return search(propagator_.level_end(propagator_.level() - 1), consistent, conflict_limit);
}

/// Conflict-driven search above the current level, in which an open variable has its value in the model.
Witness::Outcome Witness::search(std::size_t first_new, bool consistent, std::uint64_t conflict_limit) {
  const std::uint32_t base = propagator_.level();
  checked_literals_ = first_new;
  checked_clauses_ = 0;
  Restarts restarts;
  while (true) {
    if (consistent) {
      std::optional<Literal> decision = most_active();
      if (!decision) decision = next_repair();
      if (!decision) break;
      consistent = propagator_.decide(*decision);
    } else if (propagator_.level() == base) {
      return refute();
    } else if (conflict_limit-- == 0) {
      return finish(base, Outcome::too_hard);
    } else if (!may_continue_()) {
      return finish(base, Outcome::paused);
    } else {
      const std::uint32_t level = analyse_conflict();
      for (const Variable variable : propagator_.involved()) {
        make_candidate({variable, propagator_.is_true(positive(variable))});
      }
      const std::uint32_t target = std::max(level, base);
      backtrack(propagator_.level() - target > longest_jump ? propagator_.level() - 1 : target);
      consistent = propagator_.learn_and_propagate();
      if (restarts.due_after_conflict() && consistent && propagator_.keeps_learned()) backtrack(base);
      checked_literals_ = first_new;
      checked_clauses_ = 0;
    }
  }
  for (const Literal literal : propagator_.trail().subspan(first_new)) {
    if (!in_model(literal)) changed_.push_back(literal.variable());
    model_[index(literal.variable())] = literal;
  }
  assert(is_valid());
  return finish(base, Outcome::found);
}

bool Witness::is_valid() const {
  if (formula_.clauses.items().size() > most_checked_literals) return true;
  const auto holds = [&](Literal literal) { return in_model(literal); };
  return std::ranges::all_of(propagator_.trail(), holds) &&
         std::ranges::all_of(formula_.clauses,
                             [&](Clause clause) { return std::ranges::any_of(clause, holds); });
}

Witness::Outcome Witness::refute() {
  propagator_.log_refutation();
  if (propagator_.level() == 0) return finish(0, Outcome::none);
  analyse_conflict();
  propagator_.backtrack(propagator_.level() - 1);
  propagator_.learn();
  return finish(propagator_.level(), Outcome::none);
}

/// Returns the level at which the derived clause is unit.
std::uint32_t Witness::analyse_conflict() {
  ++conflicts_;
  const std::uint32_t level = propagator_.analyse();
  for (const Variable variable : propagator_.involved()) activity_.bump(variable);
  activity_.decay();
  propagator_.spend(50 + 8 * propagator_.involved().size());
  return level;
}

void Witness::make_candidate(Literal literal) {
  std::optional<Literal>& phase = phases_[index(literal.variable())];
  if (!phase) candidates_.push_back(literal.variable());
  phase = literal;
}

void Witness::backtrack(std::uint32_t level) {
  if (level == propagator_.level()) return;
  for (const Literal literal : propagator_.trail().subspan(propagator_.level_end(level))) {
    make_candidate(literal);
    activity_.push(literal.variable());
  }
  propagator_.backtrack(level);
}

std::optional<Literal> Witness::most_active() {
  while (!activity_.empty()) {
    propagator_.spend(10);
    const Literal literal = *phases_[index(activity_.pop())];
    if (propagator_.is_open(literal)) return literal;
  }
  return std::nullopt;
}

/// An open literal of a clause that the assignment has broken. Propagation mends the binary clauses.
std::optional<Literal> Witness::next_repair() {
  const auto holds = [&](Literal literal) {
    return propagator_.is_true(literal) || (propagator_.is_open(literal) && in_model(literal));
  };
  const auto urgency = [&](Literal literal) {
    return propagator_.is_open(literal) ? activity_[literal.variable()] : -1;
  };
  const std::span<const Literal> trail = propagator_.trail();
  for (; checked_literals_ < trail.size(); ++checked_literals_, checked_clauses_ = 0) {
    if (in_model(trail[checked_literals_])) continue;
    const std::span<const std::uint32_t> weakened = long_clauses_of_[(~trail[checked_literals_]).code()];
    while (checked_clauses_ < weakened.size()) {
      const Clause clause = formula_.clauses[weakened[checked_clauses_++]];
      propagator_.spend(2 + clause.size() / 2);
      if (std::ranges::none_of(clause, holds)) return std::ranges::max(clause, {}, urgency);
    }
  }
  return std::nullopt;
}

Witness::Outcome Witness::finish(std::uint32_t base, Outcome outcome) {
  for (const Variable variable : candidates_) phases_[index(variable)].reset();
  candidates_.clear();
  activity_.clear();
  propagator_.backtrack(base);
  return outcome;
}

}  // namespace bayesat::search
