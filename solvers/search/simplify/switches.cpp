#include "bayesat/search/simplify/switches.hpp"

#include <algorithm>
#include <cstdint>

#include "bayesat/formula/wide_clause.hpp"
#include "bayesat/search/proof/script.hpp"

namespace bayesat::search {
namespace {

/// A formula with no wide clause, and no more literals, is quickly counted whole.
constexpr std::size_t many_literals = 1000;
/// A reduction to MAJSAT has up to two.
constexpr unsigned most_switches = 2;

/// Unit clauses do not count, such as the one that sets an earlier switch.
std::optional<Variable> find_switch(const Formula& formula) {
  // For each variable, the number of clauses from the first on that all have it.
  std::vector<std::size_t> streaks(formula.variables);
  std::optional<Variable> found;
  std::size_t seen = 0, widest = 0;
  for (const Clause clause : formula.clauses) {
    if (clause.size() == 1) continue;
    found.reset();
    for (const Literal literal : clause) {
      std::size_t& streak = streaks[index(literal.variable())];
      if (streak != seen) continue;
      ++streak;
      found = literal.variable();
    }
    if (!found) break;
    ++seen;
    widest = std::max(widest, clause.size());
  }
  const bool is_large = widest > widest_narrow_clause || formula.clauses.items().size() > many_literals;
  return seen > 1 && is_large ? found : std::nullopt;
}

/// The formula with `setting` as a unit clause. No other clause keeps its variable.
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

Result count_sides(const Formula& formula, const Options& options, const CountWhole& count_whole,
                   unsigned switches) {
  const std::optional<Variable> variable = switches > 0 ? find_switch(formula) : std::nullopt;
  if (!variable) return count_whole(formula, options);
  Formula first = side_of(formula, positive(*variable));
  Formula second = side_of(formula, negative(*variable));
  // Only the second side can stop at a threshold, so the easier one goes first.
  if (padding_likeness(first) < padding_likeness(second)) std::swap(first, second);
  Options own = options;
  own.threshold.reset();
  const Result earlier = count_sides(first, own, count_whole, switches - 1);
  if (options.threshold) own.threshold = *options.threshold - earlier.bounds.lower;
  Result result = earlier.stopped
                      ? Result{{0, power_of_two(formula.variables - 1)}, std::nullopt, earlier.stopped}
                      : count_sides(second, own, count_whole, switches - 1);
  if (!result.certificate.empty()) {
    Script cases;
    cases.step("cases") << first.clauses[0][0];
    result.certificate.insert(0, std::move(cases).take() + earlier.certificate);
  }
  result.statistics.add_work(earlier.statistics);
  ++result.statistics.switches;
  result.bounds.lower += earlier.bounds.lower;
  result.bounds.upper += earlier.bounds.upper;
  if (earlier.satisfiable.value_or(false)) result.satisfiable = true;
  return result;
}

}  // namespace

Result count_across_switches(const Formula& formula, const Options& options, const CountWhole& count_whole) {
  return count_sides(formula, options, count_whole, options.uses(Technique::switches) ? most_switches : 0);
}

}  // namespace bayesat::search
