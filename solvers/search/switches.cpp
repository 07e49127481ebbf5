#include "bayesat/search/switches.hpp"

#include <algorithm>
#include <cstdint>

namespace bayesat::search {
namespace {

/// Narrower clauses do a plan little harm.
constexpr std::size_t wide = 24;

std::optional<Variable> find_switch(const Formula& formula) {
  if (formula.clauses.size() < 2) return std::nullopt;
  // For each variable, the number of clauses from the first on that all have it.
  std::vector<std::size_t> streaks(formula.variables);
  std::optional<Variable> found;
  std::size_t widest = 0;
  for (std::size_t i = 0; i < formula.clauses.size(); ++i) {
    found.reset();
    for (const Literal literal : formula.clauses[i]) {
      std::size_t& streak = streaks[index(literal.variable())];
      if (streak != i) continue;
      ++streak;
      found = literal.variable();
    }
    if (!found) break;
    widest = std::max(widest, formula.clauses[i].size());
  }
  return widest > wide ? found : std::nullopt;
}

/// The formula with `setting` as a unit clause. No other clause keeps its variable, so this has no switch.
Formula side_of(const Formula& formula, Literal setting) {
  Formula side{formula.variables, {}};
  side.clauses.add({setting});
  std::vector<Literal> rest;
  for (const Clause clause : formula.clauses) {
    rest.assign(clause.begin(), clause.end());
    std::erase(rest, ~setting);
    if (std::ranges::find(rest, setting) == rest.end()) side.clauses.add(rest);
  }
  return side;
}

/// Padding has wide clauses, or none.
std::size_t padding_likeness(const Formula& side) {
  const std::size_t clauses = side.clauses.size() - 1;
  return clauses == 0 ? SIZE_MAX : side.clauses.items().size() / clauses;
}

}  // namespace

std::optional<Result> count_across_switch(const Formula& formula, const Options& options,
                                          const Budget& budget) {
  const std::optional<Variable> variable = find_switch(formula);
  if (!variable) return std::nullopt;
  Formula first = side_of(formula, positive(*variable));
  Formula second = side_of(formula, negative(*variable));
  // Only the second side can stop at a threshold, so the easier one goes first.
  if (padding_likeness(first) < padding_likeness(second)) std::swap(first, second);
  Options own = options;
  own.threshold.reset();
  const Result earlier = count(first, own, budget);
  if (options.threshold) own.threshold = *options.threshold - earlier.bounds.lower;
  Result result = earlier.stopped
                      ? Result{{0, power_of_two(formula.variables - 1)}, std::nullopt, earlier.stopped}
                      : count(second, own, budget);
  result.bounds.lower += earlier.bounds.lower;
  result.bounds.upper += earlier.bounds.upper;
  if (earlier.satisfiable.value_or(false)) result.satisfiable = true;
  return result;
}

}  // namespace bayesat::search
