// A formula that need not be in CNF: clauses over inputs and over gates, which stand for nested parts.
// Its models are assignments to the inputs alone.
#pragma once

#include <string>
#include <vector>

#include "bayesat/formula/formula.hpp"

namespace bayesat {

/// What a CNF lacks to be a formula as its author wrote it. A plain CNF has no gates and no names.
struct Vocabulary {
  /// The last variables are gates: each is the conjunction of its list, of literals of earlier variables.
  Lists<Literal> gates;
  /// Of the inputs, all distinct. Empty: x1, x2, ...
  std::vector<std::string> names;

  std::string name(Variable input) const;
};

struct Circuit {
  Formula formula;  ///< Over the inputs and then the gates, without the clauses that define the gates.
  Vocabulary vocabulary;

  std::uint32_t inputs() const {
    return formula.variables - static_cast<std::uint32_t>(vocabulary.gates.size());
  }
  /// `assignment`, to the inputs, followed by the value of each gate.
  Assignment extended(Assignment assignment) const;
  bool satisfied_by(const Assignment& inputs) const { return formula.satisfied_by(extended(inputs)); }
};

/// Tseitin's encoding. Each gate is defined by an equivalence, so the count of models is kept; the fraction
/// is not, as there are more variables.
Formula to_cnf(Formula formula, const Lists<Literal>& gates);
Formula to_cnf(const Circuit& circuit);

}  // namespace bayesat
