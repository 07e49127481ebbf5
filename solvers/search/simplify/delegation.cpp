#include "bayesat/search/simplify/delegation.hpp"

#include <algorithm>

namespace bayesat::search {
namespace {

/// Wider tables would not fit in memory.
constexpr std::uint32_t widest_delegated = 30;

/// The components that `variables` make up.
Problem restricted(const Problem& problem, std::span<const Variable> variables) {
  std::vector<bool> is_kept(problem.formula.variables);
  for (const Variable variable : variables) is_kept[index(variable)] = true;
  Problem part = problem;
  part.formula.clauses = {};
  for (const Clause clause : problem.formula.clauses) {
    if (is_kept[index(clause[0].variable())]) part.formula.clauses.add(clause);
  }
  return renumbered(part, variables);
}

}  // namespace

std::optional<Problem> delegate_narrow_components(const Problem& problem, const Decomposition& decomposition,
                                                  const Delegate& delegate, double seconds,
                                                  const Budget& budget) {
  std::vector<Variable> narrow;
  std::vector<Variable> others;
  for (std::size_t i = 0; i < decomposition.order.size(); ++i) {
    (decomposition.tree_width[i] <= widest_delegated ? narrow : others).push_back(decomposition.order[i]);
  }
  const auto is_hidden = [&](Variable variable) { return problem.is_hidden(variable); };
  if (narrow.empty() || problem.map || std::ranges::any_of(narrow, is_hidden)) return std::nullopt;

  Problem part = restricted(problem, narrow);
  CountingProblem offer{std::move(part.formula)};
  if (!part.weights.empty()) offer.weights.emplace(part.weights.begin(), part.weights.end());
  const std::optional<Rational> count = delegate(offer, seconds, budget);
  if (!count) return std::nullopt;
  Problem rest = restricted(problem, others);
  rest.scale *= count->get_num();
  if (rest.scale == 0) rest.refute();
  return rest;
}

}  // namespace bayesat::search
