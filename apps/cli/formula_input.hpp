// How every command reads a formula.
#pragma once

#include "bayesat/cli/call.hpp"
#include "bayesat/formats/expression.hpp"
#include "bayesat/formats/file_kind.hpp"
#include "bayesat/reductions/cooper.hpp"

namespace bayesat::cli {

inline constexpr Option ignore_header_option{
    "ignore-header", "", "Read the clauses that are there, however many the header declares"};

inline constexpr Option formula_option{"formula", "TEXT",
                                       "The formula itself in place of a file, such as '(a | !b) & (b | c)'"};

inline constexpr Option shape_option{
    "shape", "SHAPE",
    "The tree of ANDs in Cooper's network: ordered (default; the narrowest), chain or balanced"};

reductions::Shape read_shape(const Arguments& arguments);

/// The text of --formula, or else the first operand's file.
Input model_input(Call& call);
FileKind model_kind(const Call& call, const Input& input);

/// Prints the reader's warnings. The file lives as long as the call.
const FormulaFile& load_formula(Call& call, const Input& input);
/// The same for model_input().
const FormulaFile& load_formula(Call& call);

/// For questions about the clauses alone: warns that any weights or projection are left out.
const Formula& plain_formula(Call& call, const DimacsFile& file);
/// The same, as it was typed.
Circuit plain_circuit(Call& call, const FormulaFile& file);

}  // namespace bayesat::cli
