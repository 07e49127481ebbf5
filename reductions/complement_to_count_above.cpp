// PP is closed under complement, and so contains coNP. A gate for each clause says that it is false, and one
// clause asks for some gate: the models of that are the 2^n - s assignments that were none.
#include "bayesat/reductions/steps.hpp"

namespace bayesat::reductions {
namespace {

Circuit negation(Circuit circuit) {
  Formula negated{circuit.formula.variables, {}};
  std::vector<Literal> some_clause_fails;
  std::vector<Literal> fails;
  for (const Clause clause : circuit.formula.clauses) {
    fails.clear();
    for (const Literal literal : clause) fails.push_back(~literal);
    circuit.vocabulary.gates.add(fails);
    some_clause_fails.push_back(positive(negated.add_variable()));
  }
  negated.clauses.add(some_clause_fails);
  return {std::move(negated), std::move(circuit.vocabulary)};
}

}  // namespace

Reduced complement_to_count_above(Instance source) {
  auto& instance = std::get<FormulaInstance>(source.body);
  const Integer all = power_of_two(instance.circuit.inputs());
  // s <= most exactly when 2^n - s > 2^n - most - 1.
  const Integer most = source.problem == Problem::unsat ? 0 : Integer(Rational(instance.threshold * all));
  FormulaInstance target{.circuit = negation(std::move(instance.circuit)), .more_than = all - most - 1};
  return {{Problem::count_above, std::move(target)}, {-1, all}};
}

}  // namespace bayesat::reductions
