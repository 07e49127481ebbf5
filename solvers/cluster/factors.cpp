#include "bayesat/cluster/factors.hpp"

#include <algorithm>

namespace bayesat::cluster {
namespace {

constexpr std::size_t smallest_component = 24;
constexpr std::size_t most_factors = 256;

void add_as_numbered_before(Formula& formula, const choose::ChoicePart& component) {
  std::vector<Literal> literals;
  for (const Clause clause : component.formula.clauses) {
    literals.clear();
    for (const Literal each : clause)
      literals.emplace_back(component.original[index(each.variable())], each.is_positive());
    formula.clauses.add(literals);
  }
}

}  // namespace

Factors::Factors(const Job& job) : job_(job) {
  const auto* problem = std::get_if<CountingProblem>(&job);
  if (problem == nullptr) return;
  auto rest = split(choose::whole_part(problem->formula), std::nullopt,
                    std::vector<bool>(problem->formula.variables));
  if (!rest) return;
  components_ = std::move(rest->parts);
  std::erase_if(components_,
                [](const choose::ChoicePart& part) { return part.original.size() < smallest_component; });
}

std::uint32_t Factors::size() const {
  return static_cast<std::uint32_t>(std::clamp<std::size_t>(components_.size(), 1, most_factors));
}

std::uint32_t Factors::selector() const {
  const auto* problem = std::get_if<CountingProblem>(&job_);
  return problem != nullptr ? problem->formula.variables : std::get<InferenceJob>(job_).network.size();
}

Job Factors::operator[](std::uint32_t factor) const {
  const auto& whole = std::get<CountingProblem>(job_);
  CountingProblem part{{whole.formula.variables, {}}, whole.weights, whole.shown};
  std::vector<std::size_t> owners(whole.formula.variables);
  for (std::size_t i = 0; i < components_.size(); ++i) {
    for (const Variable variable : components_[i].original) owners[index(variable)] = i % most_factors;
    if (factor != 0 && i % most_factors == factor) add_as_numbered_before(part.formula, components_[i]);
  }
  // A clause with another factor's variable is that factor's, or else propagation satisfies it.
  const auto is_foreign = [&](Literal literal) { return owners[index(literal.variable())] != factor; };
  for (const Clause clause : whole.formula.clauses) {
    if (factor == 0 && std::ranges::none_of(clause, is_foreign)) part.formula.clauses.add(clause);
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
