// The model counter. docs/counting.md describes the method.
#pragma once

#include <optional>

#include "bayesat/base/budget.hpp"
#include "bayesat/formula/counting_problem.hpp"
#include "bayesat/formula/dnnf.hpp"
#include "bayesat/search/options.hpp"
#include "bayesat/search/statistics.hpp"

namespace bayesat::search {

/// What a certificate proves of the count: all of it, or the one bound that decides a threshold.
enum class Goal { exact, lower, upper };

struct Result {
  /// Proved. Both are the count itself, unless a limit or Options::threshold ended the work.
  Bounds bounds;
  /// Of the clauses: weights can bring the count of a satisfiable formula to 0. Absent only if the work ended
  /// early.
  std::optional<bool> satisfiable;
  /// The limit that ended the work, if one did.
  std::optional<StopReason> stopped;
  Statistics statistics;
  /// On request, and unless the work was stopped: the steps of a certificate, which follow its claim.
  std::string certificate;
  Goal proves = Goal::exact;
  /// From compile(), unless the work was stopped.
  Dnnf circuit;

  /// The count, when no threshold was given. Throws Stopped if a limit ended the work.
  const Rational& value() const;
};

/// Never throws Stopped: a limit is an outcome, with bounds.
Result count(const CountingProblem& problem, const Options& options = {}, const Budget& budget = Budget());

/// The plain count, with no copy of the formula.
Result count(const Formula& formula, const Options& options = {}, const Budget& budget = Budget());

/// The count projected on `shown`, with a circuit over those variables. It is a decision-DNNF unless the
/// search `decides_on_gates` too. The options' threshold, delegate and certificate play no part.
Result compile(const Formula& formula, const std::vector<Variable>& shown, bool decides_on_gates,
               Options options, const Budget& budget = Budget());

/// The bounds that hold whatever the clauses are.
Bounds trivial_bounds(const CountingProblem& problem);

}  // namespace bayesat::search
