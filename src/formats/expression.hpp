// Formulas as people type them, such as `(a | !b) & (b | c)`. docs/reductions.md lists the spellings.
#pragma once

#include "bayesat/formats/dimacs.hpp"
#include "bayesat/formula/circuit.hpp"

namespace bayesat {

/// Of parentheses.
inline constexpr std::size_t max_expression_depth = 1000;

/// Whether the text opens as a typed formula does, and not as DIMACS or a network.
bool is_expression(std::string_view text);

/// The inputs are the names, in natural order: x2 before x10. A CNF gives just its clauses, and anything
/// nested deeper becomes gates. Throws InputError, with line and column.
Circuit read_expression(const Input& input, const Budget& budget = Budget());

/// A formula from either kind of file. For a typed one, `problem` is its CNF: that has the same number of
/// models, but a variable more for each gate.
struct FormulaFile : DimacsFile {
  bool is_typed = false;

  explicit FormulaFile(DimacsFile file) : DimacsFile(std::move(file)) {}
  explicit FormulaFile(Circuit typed)
      : DimacsFile{.problem = {to_cnf(typed)}, .circuit = std::move(typed)}, is_typed(true) {}
};

}  // namespace bayesat
