// --certificate, for the commands that take a formula.
#pragma once

#include "bayesat/commands/formulas/formula_input.hpp"

namespace bayesat::commands {

inline constexpr Option formula_certificate_option{
    .name = "certificate",
    .value = "FILE",
    .help = "Also write a proof of the answer, which the program bayesat-check checks",
    .is_output = true};

/// Whether a certificate is asked for. Refuses the options whose work cannot be certified.
bool wants_formula_certificate(const Arguments& arguments);

/// Whether bayesat-check can read the model where it is, or needs the file that `convert` makes of it.
bool is_checkable_as_given(const Source& input);

/// What a certificate is about: a count, or a share of all assignments.
enum class Certified { count, share };

/// As load_formula(). If a certificate is asked for, it says at once what more it will take to check that.
const FormulaFile& load_formula_to_certify(Call& call, const Source& input, Certified question);

/// Writes it, if it is asked for. This comes last, so that a run which is stopped leaves none.
void write_formula_certificate(const Call& call, std::string_view certificate);

}  // namespace bayesat::commands
