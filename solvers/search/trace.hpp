// The search on a small formula, as a list of events. It is the counter's own search on one thread, without
// the simplifications, learning and truth tables that would hide its steps.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/formula/counting_problem.hpp"

namespace bayesat::search {

/// A component has two branches, and a branch has components. Each ends with its count.
struct Event {
  enum class Kind {
    branch,     ///< `literals`: the decision, unless it is the whole formula, and then what that forces.
    refuted,    ///< A branch without a model. `literals`: its decision, likewise.
    component,  ///< `clauses` are about to be searched.
    known,      ///< `clauses` need no search, and have the count `value`.
    end,        ///< Of the latest branch or component that is open.
  };
  Kind kind;
  std::vector<Literal> literals;
  std::vector<Variable> freed;  ///< Of a branch: the variables that it leaves in no clause.
  Lists<Literal> clauses;
  Integer value;
};

/// Counts are in the weights scaled to integers. The problem's is `factor` * the search's / `denominator`.
struct Trace {
  std::vector<Literal> forced;  ///< By unit clauses, before the search.
  std::vector<Variable> freed;  ///< In no clause after that.
  Integer factor;               ///< What those two count for; 0 if the unit clauses conflict.
  Integer denominator;
  std::vector<Event> events;  ///< Of one branch, the whole; none if no clause is left to search.
  Rational count;
};

Trace trace(const CountingProblem& problem, const Budget& budget);

}  // namespace bayesat::search
