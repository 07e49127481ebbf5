// Small random formulas, and their networks written as a list of definitions.
#pragma once

#include "bayesat/base/random.hpp"
#include "bayesat/reductions/cooper.hpp"
#include "bayesat/teaching/exercise/exercise.hpp"

namespace bayesat::teaching {

struct FormulaSize {
  std::uint32_t variables;
  std::vector<std::size_t> widths;  ///< Of the clauses, which come in a random order.
};

/// The clauses differ, and every variable occurs.
Formula random_formula(Random& random, FormulaSize size);

/// "$φ = (x1 ∨ ¬x2) ∧ ...$".
Display formula_display(const Formula& formula);
std::vector<std::string> variable_names(const Formula& formula);
/// The number of variables, and the clauses in DIMACS numbering.
Json formula_model(const Formula& formula);

/// With the textbook's chain of ANDs.
Network textbook_network(const Formula& formula, std::size_t widest_gate);
/// "clause1 = x1 | !x2".
std::string definition(const Network& network, Vertex gate);
/// Of all the gates, separated by semicolons.
std::string definitions(const Network& network);
Grid definitions_grid(const Network& network);

/// Bit r is the output under the assignment that gives root i the value of bit i of r.
using TruthTable = std::uint32_t;
/// For at most five roots, which come first, and gates that follow their parents. The last is the output.
TruthTable output_table(const Network& network);

/// Null unless the vertex is a gate.
const Gate* gate_at(const Network& network, Vertex vertex);
/// An OR becomes an AND, and an AND an OR.
void swap_connective(Network& network, Vertex gate);

}  // namespace bayesat::teaching
