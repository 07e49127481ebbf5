#include "bayesat/eliminate/model/component.hpp"

#include <numeric>

namespace bayesat::eliminate {

Model component_of(const Model& model, Var variable) {
  std::vector<Var> leaders(model.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  const auto leader = [&](Var member) {
    while (leaders[member] != member) member = leaders[member] = leaders[leaders[member]];
    return member;
  };
  for (const auto clause : model.clauses) {
    for (const Claim member : clause) leaders[leader(variable_of(member))] = leader(variable_of(clause[0]));
  }
  for (const Potential& potential : model.potentials) {
    for (const Var member : potential.scope) leaders[leader(member)] = leader(potential.scope[0]);
  }
  const auto inside = [&](Var member) { return leader(member) == leader(variable); };

  Model part{.own_tables = model.own_tables};
  for (Var member = 0; member < model.size(); ++member) {
    part.labels.add(inside(member) ? model.labels[member] : model.labels[member].first(1));
  }
  for (const auto clause : model.clauses) {
    if (inside(variable_of(clause[0]))) part.clauses.add(clause);
  }
  for (const Potential& potential : model.potentials) {
    if (inside(potential.scope[0])) part.potentials.push_back(potential);
  }
  return part;
}

}  // namespace bayesat::eliminate
