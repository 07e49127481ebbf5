#include "bayesat/formula/circuit.hpp"

#include <algorithm>
#include <cassert>

namespace bayesat {

std::string Vocabulary::name(Variable input) const {
  return names.empty() ? "x" + std::to_string(index(input) + 1) : names[index(input)];
}

Assignment Circuit::extended(Assignment assignment) const {
  assignment.resize(inputs());
  for (const auto gate : vocabulary.gates) {
    assignment.push_back(std::ranges::all_of(gate, [&](Literal literal) {
      return assignment[index(literal.variable())] == literal.is_positive();
    }));
  }
  return assignment;
}

Formula to_cnf(Formula formula, const Lists<Literal>& gates) {
  assert(gates.size() <= formula.variables);
  std::uint32_t next = formula.variables - static_cast<std::uint32_t>(gates.size());
  std::vector<Literal> all_imply_gate;
  for (const auto gate : gates) {
    const Literal output = positive(Variable{next++});
    all_imply_gate.assign(1, output);
    for (const Literal input : gate) {
      assert(input.variable() < output.variable());
      formula.clauses.add({~output, input});
      all_imply_gate.push_back(~input);
    }
    formula.clauses.add(all_imply_gate);
  }
  return formula;
}

Formula to_cnf(const Circuit& circuit) {
  return to_cnf(circuit.formula, circuit.vocabulary.gates);
}

}  // namespace bayesat
