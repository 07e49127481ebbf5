#include "bayesat/eliminate/model/component.hpp"

#include "bayesat/base/disjoint_sets.hpp"

namespace bayesat::eliminate {

Model component_of(const Model& model, Var variable) {
  DisjointSets connected(model.size());
  for (const auto clause : model.clauses) {
    for (const Lit member : clause) connected.unite(variable_of(clause[0]), variable_of(member));
  }
  for (const Potential& potential : model.potentials) {
    for (const Var member : potential.scope) connected.unite(potential.scope[0], member);
  }
  const auto inside = [&](Var member) { return connected.find(member) == connected.find(variable); };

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
