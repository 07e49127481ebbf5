#include "bayesat/search/witness.hpp"

#include <algorithm>

#include "bayesat/search/problem.hpp"
#include "bayesat/search/tune.hpp"

namespace bayesat::search {
namespace {

/// Luby's sequence 1, 1, 2, 1, 1, 2, 4, ... by Knuth's reluctant doubling.
class Restarts {
 public:
  bool due_after_conflict() {
    if (++conflicts_ < TUNE(restart, 100) * length_) return false;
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

Witness::Witness(const Formula& formula, Propagator& propagator, std::function<bool()> persist)
    : formula_(formula),
      long_clauses_of_(occurrences(formula, 3)),
      propagator_(propagator),
      persist_(std::move(persist)),
      activity_(formula.variables),
      phases_(formula.variables) {}

Witness::Outcome Witness::start() {
  model_.clear();
  for (std::uint32_t i = 0; i < formula_.variables; ++i) {
    model_.push_back(negative(Variable{i}));
    enlist(model_.back());
    activity_.push(Variable{i});
  }
  const Outcome outcome = search(0, true);
  if (outcome != Outcome::found) model_.clear();
  return outcome;
}

Witness::Outcome Witness::assume(Literal literal) {
  if (propagator_.is_false(literal)) return Outcome::none;
  const std::size_t first_new = propagator_.trail().size();
  const bool consistent = propagator_.decide(literal);
  changed_.clear();
  return in_model(literal) ? Outcome::found : search(first_new, consistent);
}

/// Conflict-driven search above the current level, in which an open variable has its value in the model.
Witness::Outcome Witness::search(std::size_t first_new, bool consistent) {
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
    } else if (const bool refuted = propagator_.level() == base; refuted || !persist_()) {
      std::uint32_t level = 0;
      if (refuted && base > 0) analyse_conflict(level);
      finish();
      propagator_.backtrack(std::max(base, 1U) - 1);
      if (refuted && base > 0) propagator_.learn();
      return refuted ? Outcome::none : Outcome::gave_up;
    } else {
      std::uint32_t level = 0;
      analyse_conflict(level);
      for (const Variable variable : propagator_.involved()) {
        enlist({variable, propagator_.is_true(positive(variable))});
      }
      backtrack(std::max(level, base));
      consistent = propagator_.learn_and_propagate();
      if (restarts.due_after_conflict() && consistent && propagator_.remembers()) backtrack(base);
      checked_literals_ = first_new;
      checked_clauses_ = 0;
    }
  }
  for (const Literal literal : propagator_.trail().subspan(first_new)) {
    if (!in_model(literal)) changed_.push_back(literal.variable());
    model_[index(literal.variable())] = literal;
  }
  finish();
  propagator_.backtrack(base);
  return Outcome::found;
}

void Witness::analyse_conflict(std::uint32_t& level) {
  ++conflicts_;
  level = propagator_.analyse();
  for (const Variable variable : propagator_.involved()) activity_.bump(variable);
  activity_.decay();
  propagator_.spend(50 + 8 * propagator_.involved().size());
}

void Witness::enlist(Literal literal) {
  std::optional<Literal>& phase = phases_[index(literal.variable())];
  if (!phase) enlisted_.push_back(literal.variable());
  phase = literal;
}

void Witness::backtrack(std::uint32_t level) {
  if (level == propagator_.level()) return;
  for (const Literal literal : propagator_.trail().subspan(propagator_.level_end(level))) {
    enlist(literal);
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

void Witness::finish() {
  for (const Variable variable : enlisted_) phases_[index(variable)].reset();
  enlisted_.clear();
  activity_.clear();
}

}  // namespace bayesat::search
