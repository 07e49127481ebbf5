#include "bayesat/search/sat/propagator.hpp"

#include <algorithm>
#include <cassert>

#include "bayesat/search/problem.hpp"

namespace bayesat::search {
namespace {

/// Small, since every learned clause slows the many branches that have no conflict.
constexpr std::size_t first_learned_limit = 1000;

}  // namespace

Propagator::Propagator(const Formula& formula, bool keeps_learned)
    : implications_(implications(formula)),
      watches_(2 * (std::size_t{formula.variables} + 1)),
      values_(watches_.size()),
      origins_(formula.variables + 1),
      trail_(formula.variables),
      never_(positive(Variable{formula.variables})),
      marks_(formula.variables + 1),
      keeps_learned_(keeps_learned),
      learned_limit_(keeps_learned ? first_learned_limit : 0) {
  values_[never_.code()] = -1;
  values_[(~never_).code()] = 1;
  for (const Clause clause : formula.clauses) {
    if (clause.size() > 2) store(clause, 0);
  }
  first_learned_ = static_cast<Reference>(arena_.size());
  steps_ = 4 * formula.clauses.items().size();
}

bool Propagator::decide(Literal literal) {
  assert(!is_false(literal));
  level_starts_.push_back(assigned_);
  if (is_open(literal)) assign(literal, decided);
  return propagate();
}

bool Propagator::fix(Literal literal) {
  assert(level() == 0 && !is_false(literal));
  if (is_open(literal)) assign(literal, decided);
  return propagate();
}

void Propagator::backtrack(std::uint32_t level) {
  if (level >= this->level()) return;
  for (const Literal literal : trail().subspan(level_starts_[level])) {
    values_[literal.code()] = values_[(~literal).code()] = 0;
  }
  assigned_ = propagated_ = level_starts_[level];
  level_starts_.resize(level);
}

bool Propagator::learn_and_propagate() {
  assert(std::ranges::all_of(Clause(derived_).subspan(1), [&](Literal other) { return is_false(other); }));
  assign(derived_[0], 2 * learn());
  return propagate();
}

inline void Propagator::assign(Literal literal, Reason reason) {
  assert(is_open(literal));
  values_[literal.code()] = 1;
  values_[(~literal).code()] = -1;
  origins_[index(literal.variable())] = {reason, level()};
  trail_[assigned_++] = literal;
}

bool Propagator::propagate() {
  // Binary clauses run ahead, since they are cheaper and give shorter reasons.
  std::size_t ahead = propagated_;
  while (propagated_ < assigned_) {
    for (; ahead < assigned_; ++ahead) {
      const Literal cause = trail_[ahead];
      const Reason reason = 2 * (~cause).code() + 1;
      const Clause implied = implications_[cause.code()];
      steps_ += 4 + implied.size() / 2;
      for (const Literal literal : implied) {
        if (is_true(literal)) continue;
        if (is_false(literal)) {
          conflict_ = reason;
          conflict_literal_ = literal;
          return false;
        }
        assign(literal, reason);
      }
    }
    if (!visit_watches(~trail_[propagated_++])) return false;
  }
  assert(watches_are_sound());
  return true;
}

/// Each of the formula's clauses is watched by its first two literals, and a false one only while another
/// literal is true. Splitting into components relies on that: no unit or empty clause goes unnoticed.
bool Propagator::watches_are_sound() const {
  if (first_learned_ + watches_.size() > most_checked_literals) return true;
  for (std::uint32_t code = 0; code < watches_.size(); ++code) {
    const Literal watched = Literal::from_code(code);
    for (const Watch& watch : watches_[code]) {
      if (watch.clause >= first_learned_) continue;
      const Clause clause(&arena_[watch.clause + header], size(watch.clause));
      if (clause[0] != watched && clause[1] != watched) return false;
      if (is_false(watched) && std::ranges::none_of(clause, [&](Literal each) { return is_true(each); }))
        return false;
    }
  }
  return true;
}

inline bool Propagator::visit_watches(Literal falsified) {
  std::vector<Watch>& watches = watches_[falsified.code()];
  steps_ += 2 * watches.size();
  // A store through int8_t may alias anything, so the compiler would reload these members.
  const std::int8_t* const values = values_.data();
  const Reference usable_end = usable_end_;
  const auto end = watches.end();
  auto kept = watches.begin();
  for (auto next = watches.begin(); next != end;) {
    const Watch watch = *kept++ = *next++;
    if (values[watch.blocker.code()] > 0 || watch.clause >= usable_end) continue;
    Literal* const clause = literals(watch.clause);
    assert(clause[0] == falsified || clause[1] == falsified);
    const Literal other = clause[clause[0] == falsified ? 1 : 0];
    kept[-1].blocker = other;
    if (values[other.code()] > 0) continue;

    Literal* const clause_end = clause + size(watch.clause);
    Literal* spare = clause + 2;
    while (spare != clause_end && values[spare->code()] < 0) ++spare;
    steps_ += 2 + (spare - clause) / 2;
    if (spare != clause_end) {
      clause[0] = other;
      clause[1] = *spare;
      *spare = falsified;
      watches_[clause[1].code()].push_back({other, watch.clause});
      --kept;
    } else if (values[other.code()] == 0) {
      assign(other, 2 * watch.clause);
    } else {
      conflict_ = 2 * watch.clause;
      watches.erase(kept, next);
      return false;
    }
  }
  watches.erase(kept, end);
  return true;
}

Propagator::Reference Propagator::store(Clause literals, std::uint32_t glue) {
  if (arena_.size() + literals.size() >= std::size_t{1} << 30) throw Stopped(StopReason::memory_limit);
  const auto clause = static_cast<Reference>(arena_.size());
  for (const std::uint32_t field : {static_cast<std::uint32_t>(literals.size()), glue, conflicts_}) {
    arena_.push_back(Literal::from_code(field));
  }
  arena_.insert(arena_.end(), literals.begin(), literals.end());
  watch(clause);
  return clause;
}

void Propagator::watch(Reference clause) {
  const Literal* const watched = literals(clause);
  watches_[watched[0].code()].push_back({watched[1], clause});
  watches_[watched[1].code()].push_back({watched[0], clause});
}

void Propagator::detach(Reference clause) {
  for (const Literal watched : std::span(literals(clause), 2)) {
    steps_ += watches_[watched.code()].size() / 2;
    std::erase_if(watches_[watched.code()], [&](const Watch& watch) { return watch.clause == clause; });
  }
}

std::vector<Propagator::Reference> Propagator::long_clauses() const {
  std::vector<Reference> clauses;
  for (Reference clause = 0; clause < first_learned_; clause += header + size(clause))
    clauses.push_back(clause);
  return clauses;
}

std::size_t Propagator::bytes() const {
  // A clause's two watches, with their vectors' slack, take about as much room as the clause.
  return 3 * sizeof(Literal) * arena_.capacity() + sizeof(Literal) * implications_.items().size() +
         128 * origins_.size();
}

}  // namespace bayesat::search
