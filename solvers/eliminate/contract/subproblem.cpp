#include "bayesat/eliminate/contract/subproblem.hpp"

#include <algorithm>
#include <cassert>
#include <numeric>

namespace bayesat::eliminate {

double Subproblem::logic() const {
  std::size_t clauses = 0, tables = 0;
  for (std::size_t edge = 0; edge < sources.size(); ++edge) {
    if (graph.edges[edge].size() > 1) ++(sources[edge].is_clause() ? clauses : tables);
  }
  return clauses == 0 ? 0 : static_cast<double>(clauses) / static_cast<double>(clauses + tables);
}

Subproblem SubproblemBuilder::build(std::span<const Var> variables, std::span<const std::uint32_t> clauses,
                                    std::span<const Source> potentials) {
  Subproblem subproblem{{variables.begin(), variables.end()}};
  for (const Var variable : variables) {
    local_[variable] = static_cast<std::uint32_t>(subproblem.graph.states.size());
    subproblem.graph.states.push_back(model_.states(variable));
  }
  std::vector<std::uint32_t> edge, details;
  const auto include = [&](Var variable, std::uint32_t detail) {
    if (local_[variable] == absent) return;
    edge.push_back(local_[variable]);
    details.push_back(detail);
  };
  const auto finish_edge = [&](Source source) {
    subproblem.graph.edges.add(edge);
    subproblem.details.add(details);
    subproblem.sources.push_back(source);
    edge.clear();
    details.clear();
  };
  for (const std::uint32_t clause : clauses) {
    for (const Lit member : model_.clauses[clause]) include(variable_of(member), 1 - state_of(member));
    finish_edge({});
  }
  for (const Source source : potentials) {
    const Potential& potential = model_.potentials[source.potential];
    auto stride = static_cast<std::uint32_t>(potential.cells.size());
    for (const Var variable : potential.scope) include(variable, stride /= model_.states(variable));
    assert(stride == 1 && "a potential has a cell for each combination of its scope's states");
    finish_edge(source);
  }
  for (const Var variable : variables) local_[variable] = absent;
  return subproblem;
}

Subproblem SubproblemBuilder::whole() {
  std::vector<Var> variables;
  for (Var variable = 0; variable < model_.size(); ++variable) {
    if (model_.states(variable) > 1) variables.push_back(variable);
  }
  std::vector<std::uint32_t> clauses(model_.clauses.size());
  std::iota(clauses.begin(), clauses.end(), 0);
  std::vector<Source> potentials(model_.potentials.size());
  for (std::uint32_t i = 0; i < potentials.size(); ++i) potentials[i].potential = i;
  return build(variables, clauses, potentials);
}

std::uint32_t position_in(const Subproblem& subproblem, Var variable) {
  assert(std::ranges::binary_search(subproblem.variables, variable));
  return static_cast<std::uint32_t>(std::ranges::lower_bound(subproblem.variables, variable) -
                                    subproblem.variables.begin());
}

}  // namespace bayesat::eliminate
