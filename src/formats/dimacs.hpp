// DIMACS CNF, with the weights, projections, factors and XOR lines of the model counters.
// docs/formats/formulas.md is its reference.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "bayesat/formats/input.hpp"
#include "bayesat/formats/output.hpp"
#include "bayesat/formats/property.hpp"
#include "bayesat/formula/circuit.hpp"
#include "bayesat/formula/counting_problem.hpp"

namespace bayesat {

struct DimacsOptions {
  /// Reads the clauses that are there, however many the header declares.
  bool ignore_header = false;
};

/// What a file says, in its own variables.
struct StatedProblem {
  CountingProblem problem;
  Lists<Literal> xors;  ///< An odd number of each list's literals must be true.
  Rational factor = 1;  ///< On the count.
};

struct DimacsFile {
  /// Its count is the file's count. XOR lines and a factor are spelt out in it, with further variables.
  CountingProblem problem;
  Properties properties;  ///< From `c bayesat v1 KEY WORD...` lines.
  Warnings warnings;
  std::string comments;                 ///< The lines of prose, such as the variables' names.
  std::optional<StatedProblem> stated;  ///< Only if there are XOR lines or a factor.
  /// If `problem.formula` is the CNF of a circuit, that circuit. A share of assignments is one of its inputs.
  std::optional<Circuit> circuit;

  /// The user's own variables, which come first.
  std::uint32_t inputs() const {
    return circuit ? circuit->inputs() : (stated ? stated->problem : problem).formula.variables;
  }
  std::size_t gates() const { return circuit ? circuit->vocabulary.gates.size() : 0; }
  bool has_factor() const { return stated && stated->factor != 1; }
};

/// Throws InputError, also for a network's file.
DimacsFile read_dimacs(const Input& input, const DimacsOptions& options = {},
                       const Budget& budget = Budget());

/// For a file whose clauses another library has read: `lines` are the other lines of it. Weights or a
/// projection that `problem` has already take the place of theirs.
DimacsFile read_dimacs_lines(CountingProblem problem, const Input& lines, bool may_add_variables);

/// What goes before the header.
struct DimacsPreamble {
  std::vector<std::string> comments;  ///< Any text: it never reads back as anything but comments.
  Properties properties;
};

/// The file's comments and properties, and a line such as `c 4 rain` for each name of a typed formula.
DimacsPreamble preamble_of(const DimacsFile& file);

void write_dimacs(Output& output, const Formula& formula, const DimacsPreamble& preamble = {});
void write_dimacs(Output& output, const CountingProblem& problem, const DimacsPreamble& preamble = {});

/// With its XOR lines and its factor as they were stated, so that it reads back as the same file.
void write_dimacs(Output& output, const DimacsFile& file);

/// "mc", "wmc", "pmc" or "pwmc".
std::string_view competition_type(const CountingProblem& problem);

/// What a question about the plain formula leaves out: "weights", "projection" or "weights and projection".
std::optional<std::string_view> beyond_plain(const CountingProblem& problem);

}  // namespace bayesat
