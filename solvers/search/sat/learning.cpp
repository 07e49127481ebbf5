// The propagator's learning: conflict analysis, minimisation and deletion.
#include <algorithm>

#include "bayesat/search/sat/propagator.hpp"

namespace bayesat::search {
namespace {

/// This bounds the recursion, on long chains of implications.
constexpr std::uint32_t deepest_minimisation = 50;
/// Clauses that span so few levels are deleted last.
constexpr std::uint32_t core_glue = 2;
/// The limit rises at each deletion, so that a hard refutation can keep more and more clauses.
constexpr std::size_t learned_limit_growth = 50;

}  // namespace

Clause Propagator::literals_of(Reason reason, Literal implied) {
  if (reason % 2 == 0) return {literals(reason / 2), size(reason / 2)};
  binary_[0] = implied;
  binary_[1] = Literal::from_code(reason / 2);
  return binary_;
}

std::uint32_t Propagator::analyse() {
  ++conflicts_;
  derived_.assign(1, never_);
  involved_.clear();
  derived_from_.clear();
  if (log_ != nullptr) log_facts();
  Reason reason = conflict_;
  Literal pivot = conflict_literal_;
  std::size_t position = assigned_;
  for (std::size_t unresolved = 0;;) {
    if (reason % 2 == 0) arena_[reason / 2 + 2] = Literal::from_code(conflicts_);
    if (log_ != nullptr) cite(reason, derived_from_);
    const Clause clause = literals_of(reason, pivot);
    steps_ += 4 + 2 * clause.size();
    for (const Literal literal : clause) {
      Mark& mark = marks_[index(literal.variable())];
      if (mark != Mark::none || origin(literal).level == 0) continue;
      mark = Mark::seen;
      involved_.push_back(literal.variable());
      if (origin(literal).level == level()) {
        ++unresolved;
      } else {
        derived_.push_back(literal);
      }
    }
    do {
      pivot = trail_[--position];
    } while (marks_[index(pivot.variable())] == Mark::none);
    if (--unresolved == 0) break;
    reason = origin(pivot).reason;
  }
  derived_[0] = ~pivot;
  minimise();

  const auto level_of = [&](Literal literal) { return origin(literal).level; };
  std::ranges::sort(derived_.begin() + 1, derived_.end(), std::greater(), level_of);
  derived_glue_ = 1;
  for (std::size_t i = 1; i < derived_.size(); ++i) {
    derived_glue_ += level_of(derived_[i]) != level_of(derived_[i - 1]) ? 1 : 0;
  }
  if (derived_.size() == 1) derived_.push_back(never_);
  return level_of(derived_[1]);
}

void Propagator::minimise() {
  const auto redundant = [&](Literal literal) { return is_redundant(literal, 0); };
  derived_.erase(std::remove_if(derived_.begin() + 1, derived_.end(), redundant), derived_.end());
  for (const Variable variable : involved_) marks_[index(variable)] = Mark::none;
  for (const Variable variable : marked_) marks_[index(variable)] = Mark::none;
  marked_.clear();
}

/// Whether the other literals of the derived clause imply this false one.
bool Propagator::is_redundant(Literal literal, std::uint32_t depth) {
  const auto [reason, level] = origin(literal);
  Mark& mark = marks_[index(literal.variable())];
  if (level == 0 || (depth > 0 && mark == Mark::seen)) return true;
  if (reason == decided || mark == Mark::needed || depth == deepest_minimisation) return false;
  const auto follows = [&](Literal cause) { return cause == ~literal || is_redundant(cause, depth + 1); };
  steps_ += 6;
  const bool redundant = reason % 2 == 1 ? follows(Literal::from_code(reason / 2))
                                         : std::ranges::all_of(literals_of(reason, ~literal), follows);
  if (redundant && log_ != nullptr) cite(reason, derived_from_);
  if (depth > 0) {
    mark = redundant ? Mark::seen : Mark::needed;
    marked_.push_back(literal.variable());
  }
  return redundant;
}

Propagator::Reference Propagator::learn() {
  if (++learned_ > learned_limit_) forget();
  const Reference clause = store(derived_, derived_glue_);
  if (log_ != nullptr) log_derived(clause);
  return clause;
}

/// Deletes the half of the learned clauses that has gone unused the longest, and closes the gaps.
void Propagator::forget() {
  const auto staleness = [&](Reference clause) {
    return glue(clause) <= core_glue ? 0 : std::uint64_t{conflicts_ - last_use(clause)} * glue(clause);
  };
  std::vector<std::uint64_t> all{0};
  for (Reference clause = first_learned_; clause < arena_.size(); clause += header + size(clause)) {
    all.push_back(staleness(clause));
  }
  const auto median = all.begin() + std::ssize(all) / 2;
  std::ranges::nth_element(all, median);

  for (std::vector<Watch>& watches : watches_) {
    std::erase_if(watches, [&](const Watch& watch) { return watch.clause >= first_learned_; });
  }
  learned_ = 0;
  Reference end = first_learned_;
  std::size_t seen = 0;
  for (Reference clause = first_learned_, next = 0; clause < arena_.size(); clause = next) {
    next = clause + header + size(clause);
    ++seen;
    bool keep = keeps_learned_ && staleness(clause) <= *median;
    for (const Literal watched : std::span(literals(clause), 2)) {
      if (!is_true(watched) || origin(watched).reason != 2 * clause) continue;
      origins_[index(watched.variable())].reason = 2 * end;
      keep = true;
    }
    if (!keep) continue;
    if (end != clause) std::copy(arena_.begin() + clause, arena_.begin() + next, arena_.begin() + end);
    if (log_ != nullptr) lemmas_[learned_] = {end, lemmas_[seen - 1].lemma};
    watch(end);
    end += next - clause;
    ++learned_;
  }
  steps_ += arena_.size() + watches_.size();
  arena_.resize(end);
  if (log_ != nullptr) lemmas_.resize(learned_);
  if (keeps_learned_)
    learned_limit_ = std::max<std::size_t>(learned_limit_ + learned_limit_growth, learned_ * 3 / 2);
}

std::vector<Literal> Propagator::decisions_behind(Clause literals) {
  const auto mark = [&](Clause clause) {
    steps_ += 4 + clause.size();
    for (const Literal literal : clause) {
      if (origin(literal).level == 0 || marks_[index(literal.variable())] != Mark::none) continue;
      marks_[index(literal.variable())] = Mark::seen;
      marked_.push_back(literal.variable());
    }
  };
  std::vector<Literal> decisions;
  mark(literals);
  for (std::size_t next = 0; next < marked_.size(); ++next) {
    const Literal literal(marked_[next], is_true(positive(marked_[next])));
    if (origin(literal).reason == decided) {
      decisions.push_back(literal);
    } else {
      mark(literals_of(origin(literal).reason, literal));
    }
  }
  for (const Variable variable : marked_) marks_[index(variable)] = Mark::none;
  marked_.clear();
  return decisions;
}

}  // namespace bayesat::search
