#include "bayesat/search/search.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "bayesat/sat/sat.hpp"

namespace bayesat::search {
namespace {

using Clauses = std::set<std::vector<Literal>>;

bool is_shown(const CountingProblem& problem, Variable variable) {
  return !problem.shown || std::ranges::binary_search(*problem.shown, variable);
}

Rational weight(const CountingProblem& problem, Literal literal) {
  return problem.weights ? (*problem.weights)[literal.code()] : Rational(1);
}

Clauses given(const Clauses& clauses, Literal literal) {
  Clauses rest;
  for (std::vector<Literal> clause : clauses) {
    if (std::ranges::count(clause, literal) != 0) continue;
    std::erase(clause, ~literal);
    rest.insert(std::move(clause));
  }
  return rest;
}

/// Branches on the shown variables in order, merging equal residual formulas.
Rational sweep(const CountingProblem& problem, const Budget& budget) {
  Clauses all;
  for (const Clause clause : problem.formula.clauses) all.emplace(clause.begin(), clause.end());
  std::map<Clauses, Rational> layer{{all, 1}};
  for (std::uint32_t i = 0; i < problem.formula.variables; ++i) {
    if (!is_shown(problem, Variable{i})) continue;
    std::map<Clauses, Rational> next;
    for (const auto& [clauses, count] : layer) {
      budget.check();
      for (const Literal literal : {positive(Variable{i}), negative(Variable{i})}) {
        const Clauses rest = given(clauses, literal);
        if (!rest.contains({})) next[rest] += count * weight(problem, literal);
      }
    }
    layer = std::move(next);
  }
  Rational total;
  for (const auto& [clauses, count] : layer) {
    Formula rest{problem.formula.variables};
    for (const auto& clause : clauses) rest.clauses.add(clause);
    if (sat::solve(rest, budget)) total += count;
  }
  return total;
}

}  // namespace

const Rational& Result::value() const {
  if (stopped) throw Stopped(*stopped);
  return bounds.lower;
}

Bounds trivial_bounds(const CountingProblem& problem) {
  Rational most = 1;
  bool any_negative = false;
  for (std::uint32_t i = 0; i < problem.formula.variables; ++i) {
    if (!is_shown(problem, Variable{i})) continue;
    const Rational yes = weight(problem, positive(Variable{i}));
    const Rational no = weight(problem, negative(Variable{i}));
    any_negative = any_negative || yes < 0 || no < 0;
    most *= abs(yes) + abs(no);
  }
  return {any_negative ? Rational(-most) : Rational(0), most};
}

Result count(const CountingProblem& problem, const Options&, const Budget& budget) {
  try {
    if (!sat::solve(problem.formula, budget)) return {{0, 0}, false};
    const Rational total = sweep(problem, budget);
    return {{total, total}, true};
  } catch (const Stopped& stopped) {
    return {trivial_bounds(problem), std::nullopt, stopped.reason()};
  }
}

Result count(const Formula& formula, const Options& options, const Budget& budget) {
  return count(CountingProblem{formula}, options, budget);
}

}  // namespace bayesat::search
