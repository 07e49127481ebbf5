// NP is within PP. With a fresh variable in every clause, half of all assignments are models for free, and
// any model of the formula tips the balance.
#include "bayesat/reductions/padding.hpp"
#include "bayesat/reductions/steps.hpp"

namespace bayesat::reductions {

Reduced pad_to_majsat(const Circuit& circuit) {
  const Formula cnf = to_cnf(circuit);
  Formula padded{cnf.variables, {}};
  const Variable fresh = padded.add_variable();
  std::vector<Literal> literals;
  for (const Clause clause : cnf.clauses) {
    literals.assign(clause.begin(), clause.end());
    literals.push_back(positive(fresh));
    padded.clauses.add(literals);
  }
  const auto witness = [fresh, own = keep_first(circuit.inputs())](const Witness& model) {
    return model[index(fresh)] == true_state ? std::nullopt : own(model);
  };
  return {{Problem::majsat, FormulaInstance{{std::move(padded), {}}}},
          {1, -power_of_two(cnf.variables), witness}};
}

Reduced sat_to_majsat(Instance source) {
  const FormulaInstance instance = std::get<FormulaInstance>(std::move(source.body));
  return pad_to_majsat(instance.circuit);
}

}  // namespace bayesat::reductions
