// A partial assignment under unit propagation, with clause learning. It makes no decision of its own.
//
// A clause is visited only when one of its two watched literals becomes false, and then finds another to
// watch, forces its last literal, or is a conflict. A conflict is resolved with the reasons of the latest
// literals until one literal of the current level is left, the first unique implication point, and the result
// is learned. Learned clauses are deleted by their glue, the number of levels that they span (Audemard and
// Simon, 2009).
//
// A learned literal may be asserted above the level at which its clause became unit. Backtracking can then
// lose an implication of a learned clause, which costs time only; the formula's own clauses lose none.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bayesat/formula/formula.hpp"
#include "bayesat/search/proof/lemmas.hpp"

namespace bayesat::search {

/// Assertions that read every clause do so only up to this many literals, or tests would take quadratic time.
inline constexpr std::size_t most_checked_literals = 500;

class Propagator {
 public:
  /// A position in the arena of clauses.
  using Reference = std::uint32_t;

  /// The formula must be tidy. Without `keeps_learned`, a learned clause lasts only while it is a reason.
  Propagator(const Formula& formula, bool keeps_learned);

  bool is_true(Literal literal) const { return values_[literal.code()] > 0; }
  bool is_false(Literal literal) const { return values_[literal.code()] < 0; }
  bool is_open(Literal literal) const { return values_[literal.code()] == 0; }
  std::span<const Literal> trail() const { return {trail_.data(), assigned_}; }
  std::uint32_t level() const { return static_cast<std::uint32_t>(level_starts_.size()); }
  /// The trail's length when `level` ended. It must be below the current level.
  std::size_t level_end(std::uint32_t level) const { return level_starts_[level]; }
  bool keeps_learned() const { return keeps_learned_; }

  /// Whether propagation from now on uses the learned clauses.
  void use_learned(bool use) { usable_end_ = use ? ~Reference{0} : first_learned_; }
  /// Opens a level on a literal that is not false, and propagates. False at a conflict.
  bool decide(Literal literal);
  /// At level 0, adds a literal that is not false as a fact, and propagates. False at a conflict.
  bool fix(Literal literal);
  void backtrack(std::uint32_t level);

  /// After a conflict above level 0, derives a clause with one literal of the current level. Returns the
  /// level at which it is unit.
  std::uint32_t analyse();
  /// The variables that the analysis met.
  std::span<const Variable> involved() const { return involved_; }
  /// After backtracking from the conflict, adds the derived clause.
  Reference learn();
  /// Also asserts its open literal, and propagates. False at a conflict.
  bool learn_and_propagate();

  /// The formula's clauses of three or more literals, in order, until the first call of learn().
  std::vector<Reference> long_clauses() const;
  /// At level 0, takes a clause out of propagation.
  void detach(Reference clause);
  /// At level 0, adds a clause of at least two open literals.
  void add(Clause literals) { store(literals, 0); }
  /// After a conflict, or for a literal that is true, the decisions that led to it.
  std::vector<Literal> decisions_behind(Clause literals);
  Clause conflict() { return literals_of(conflict_, conflict_literal_); }

  // For a certificate.
  /// Each learned clause goes into the log, which must outlive the propagator's work.
  void log_to(LemmaLog& log) { log_ = &log; }
  /// Appends the lemmas through which these true literals were implied.
  void cite_reasons(std::span<const Literal> literals, std::vector<Lemma>& cited) const;
  void log_facts();
  /// At a conflict that refutes the current level's decision, or the whole formula.
  void log_refutation();

  /// Work done, in units of a few nanoseconds.
  std::uint64_t steps() const { return steps_; }
  void spend(std::uint64_t steps) { steps_ += steps; }
  std::size_t bytes() const;

 private:
  struct Watch {
    Literal blocker;
    Reference clause;
  };
  /// Twice a Reference, or twice the code of the other literal of a binary clause plus one.
  using Reason = std::uint32_t;
  static constexpr Reason decided = ~Reason{0};
  struct Origin {
    Reason reason = decided;
    std::uint32_t level = 0;
  };

  // In the arena a clause is its size, its glue (0 for the formula's own), the number of the last conflict
  // that used it, and its literals, the watched two first.
  static constexpr std::uint32_t header = 3;
  std::uint32_t size(Reference clause) const { return arena_[clause].code(); }
  std::uint32_t glue(Reference clause) const { return arena_[clause + 1].code(); }
  std::uint32_t last_use(Reference clause) const { return arena_[clause + 2].code(); }
  Literal* literals(Reference clause) { return &arena_[clause + header]; }
  const Origin& origin(Literal literal) const { return origins_[index(literal.variable())]; }

  void assign(Literal literal, Reason reason);
  bool propagate();
  bool watches_are_sound() const;
  bool visit_watches(Literal falsified);
  Reference store(Clause literals, std::uint32_t glue);
  void watch(Reference clause);
  /// The clause through which `reason` implied a literal.
  Clause literals_of(Reason reason, Literal implied);
  void minimise();
  bool is_redundant(Literal literal, std::uint32_t depth);
  void forget();
  void cite(Reason reason, std::vector<Lemma>& cited) const;
  void log_derived(Reference clause);

  Lists<Literal> implications_;
  std::vector<Literal> arena_;
  std::vector<std::vector<Watch>> watches_;  ///< By the literal that is watched.
  std::vector<std::int8_t> values_;          ///< By literal.
  std::vector<Origin> origins_;
  std::vector<Literal> trail_;
  std::size_t assigned_ = 0;
  std::size_t propagated_ = 0;
  std::vector<std::size_t> level_starts_;
  Literal never_;  ///< Of a spare variable, and always false: it pads a learned unit to a clause.

  Reason conflict_ = decided;
  Literal conflict_literal_;
  Literal binary_[2];
  std::vector<Literal> derived_;
  std::uint32_t derived_glue_ = 0;
  enum class Mark : std::uint8_t { none, seen, needed };
  std::vector<Mark> marks_;
  std::vector<Variable> involved_;
  std::vector<Variable> marked_;

  bool keeps_learned_;
  Reference first_learned_ = 0;
  Reference usable_end_ = ~Reference{0};
  std::uint32_t conflicts_ = 0;
  std::size_t learned_ = 0;
  std::size_t learned_limit_;
  std::uint64_t steps_ = 0;

  struct LearnedLemma {
    Reference clause;
    Lemma lemma;
  };
  LemmaLog* log_ = nullptr;
  std::vector<LearnedLemma> lemmas_;  ///< In the order of the arena.
  std::vector<Lemma> derived_from_;
  std::size_t logged_facts_ = 0;
};

}  // namespace bayesat::search
