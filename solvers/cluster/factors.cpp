#include "bayesat/cluster/factors.hpp"

#include <algorithm>

#include "bayesat/base/disjoint_sets.hpp"
#include "bayesat/search/problem.hpp"

namespace bayesat::cluster {
namespace {

// Not for tuning: with other values, stored checkpoints would mean something else.
constexpr std::uint32_t smallest_component = 24;
constexpr std::uint32_t most_factors = 256;

}  // namespace

Residual::Residual(const Formula& whole) {
  search::Problem problem = search::scale_to_integers(search::Input(whole)).problem;
  problem.map.emplace(whole.variables);
  search::tidy(problem, Budget());
  formula = std::move(problem.formula);
  for (std::uint32_t i = 0; i < formula.variables; ++i)
    original.push_back(problem.map->original(Variable{i}));
}

Factors::Factors(const Job& job) : job_(job) {
  const auto* problem = std::get_if<CountingProblem>(&job);
  if (problem == nullptr) return;
  residual_ = Residual(problem->formula);
  const std::uint32_t open = residual_.formula.variables;
  DisjointSets components(open);
  for (const Clause clause : residual_.formula.clauses) {
    for (const Literal each : clause) components.unite(index(clause[0].variable()), index(each.variable()));
  }
  std::vector<std::uint32_t> sizes(open);
  for (std::uint32_t i = 0; i < open; ++i) ++sizes[components.find(i)];

  factor_of_.resize(problem->formula.variables);
  std::uint32_t dealt = 0;
  for (std::uint32_t i = 0; i < open; ++i) {
    const Variable lowest = residual_.original[components.find(i)];
    factor_of_[index(residual_.original[i])] =
        sizes[i] >= smallest_component ? dealt++ % most_factors : factor_of_[index(lowest)];
  }
  size_ = std::clamp(dealt, 1U, most_factors);
}

std::uint32_t Factors::selector() const {
  const auto* problem = std::get_if<CountingProblem>(&job_);
  return problem != nullptr ? problem->formula.variables : std::get<InferenceJob>(job_).network.size();
}

Job Factors::operator[](std::uint32_t factor) const {
  const auto& whole = std::get<CountingProblem>(job_);
  CountingProblem part{{whole.formula.variables, {}}, whole.weights, whole.shown};
  const auto is_foreign = [&](Literal literal) { return factor_of_[index(literal.variable())] != factor; };
  // Factor 0 keeps the job's own clauses, which hold the forced literals. A clause with another factor's
  // variable is that factor's, or else propagation satisfies it.
  std::vector<Literal> literals;
  for (const Clause clause : (factor == 0 ? whole.formula : residual_.formula).clauses) {
    literals.clear();
    for (const Literal each : clause) {
      const Variable variable = factor == 0 ? each.variable() : residual_.original[index(each.variable())];
      literals.emplace_back(variable, each.is_positive());
    }
    if (std::ranges::none_of(literals, is_foreign)) part.formula.clauses.add(literals);
  }
  for (std::uint32_t i = 0; i < whole.formula.variables; ++i) {
    const Literal literal = negative(Variable{i});
    if (!is_foreign(literal)) continue;
    part.formula.clauses.add({literal});
    if (part.weights) (*part.weights)[literal.code()] = 1;
  }
  return part;
}

}  // namespace bayesat::cluster
