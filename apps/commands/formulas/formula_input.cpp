#include "bayesat/commands/formulas/formula_input.hpp"

#include <fmt/core.h>

#include "bayesat/commands/model.hpp"

namespace bayesat::commands {

reductions::Shape read_shape(const Arguments& arguments) {
  return static_cast<reductions::Shape>(
      arguments.choice("shape", {"ordered", "chain", "balanced"}).value_or(0));
}

Source model_input(Call& call) {
  const Arguments& arguments = call.arguments();
  const auto text = arguments.text(formula_option.name);
  if (!text) return call.read_operand();
  return {{arguments.spelling(formula_option.name), *text}, nullptr, FileKind::expression};
}

const FormulaFile& load_formula(Call& call, const Source& input) {
  if (input.model != nullptr) {
    if (!input.model->formula) throw InputError("this is a network, and a formula is needed");
    return *input.model->formula;
  }
  return call.keep(read_formula(call, input));
}

FormulaFile read_formula(Call& call, const Source& input) {
  if (model_kind(input) == FileKind::expression) return FormulaFile(read_expression(input, call.budget()));
  FormulaFile file(read_dimacs(input, {call.arguments().has(ignore_header_option.name)}, call.budget()));
  call.warn(file.warnings);
  return file;
}

const FormulaFile& load_formula(Call& call) {
  return load_formula(call, model_input(call));
}

const Formula& plain_formula(Call& call, const DimacsFile& file) {
  if (file.has_factor()) {
    throw InputError(
        "the file's factor ('c MUST MULTIPLY BY' or 'c MUST SHIFT BY') makes it stand for another formula, "
        "of "
        "which it keeps only the count; use 'count', or give the formula from before preprocessing");
  }
  if (const auto extras = beyond_plain(file.problem)) {
    call.warn(fmt::format("this command is about the plain formula, and leaves out the file's {}", *extras));
  }
  return file.problem.formula;
}

Circuit plain_circuit(Call& call, const FormulaFile& file) {
  const Formula& cnf = plain_formula(call, file);
  return file.circuit ? *file.circuit : Circuit{cnf, {}};
}

}  // namespace bayesat::commands
