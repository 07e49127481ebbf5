// How every command reads a formula.
#pragma once

#include "bayesat/commands/call.hpp"
#include "bayesat/formats/expression.hpp"
#include "bayesat/formats/file_kind.hpp"
#include "bayesat/reductions/cooper.hpp"

namespace bayesat::commands {

inline constexpr Option ignore_header_option{
    "ignore-header", "", "Read the clauses that are there, however many the header declares"};

inline constexpr Option formula_option{"formula", "TEXT",
                                       "The formula itself in place of a file, such as '(a | !b) & (b | c)'"};

inline constexpr Option shape_option{
    "shape", "SHAPE",
    "The tree of ANDs in Cooper's network: ordered (default; the narrowest), chain or balanced"};

reductions::Shape read_shape(const Arguments& arguments);

/// The text of --formula, or else the first operand's file.
Source model_input(Call& call);

/// Passes on the reader's warnings.
FormulaFile read_formula(Call& call, const Source& input);
/// The same, or the caller's own model. It lives as long as the call.
const FormulaFile& load_formula(Call& call, const Source& input);
/// The same for model_input().
const FormulaFile& load_formula(Call& call);

/// For questions about all assignments, in which weights and a projection play no part: warns of those, and
/// refuses a factor. The CNF has a variable for each of the file's gates.
const Formula& plain_formula(Call& call, const DimacsFile& file);
/// The same, with the gates apart from the inputs.
Circuit plain_circuit(Call& call, const FormulaFile& file);

}  // namespace bayesat::commands
