// How every command reads a formula.
#pragma once

#include "bayesat/cli/call.hpp"
#include "bayesat/formats/dimacs.hpp"
#include "bayesat/reductions/cooper.hpp"

namespace bayesat::cli {

inline constexpr Option ignore_header_option{
    "ignore-header", "", "Read the clauses that are there, however many the header declares"};

inline constexpr Option shape_option{
    "shape", "SHAPE",
    "The tree of ANDs in Cooper's network: ordered (default; the narrowest), chain or balanced"};

reductions::Shape read_shape(const Arguments& arguments);

/// Prints the reader's warnings. The file lives as long as the call.
DimacsFile& load_formula(Call& call, const Input& input);
/// The same for the first operand.
DimacsFile& load_formula(Call& call);

/// For questions about the clauses alone: warns that any weights or projection are left out.
const Formula& plain_formula(Call& call, const DimacsFile& file);

}  // namespace bayesat::cli
