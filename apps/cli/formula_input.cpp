#include "bayesat/cli/formula_input.hpp"

#include <fmt/core.h>

#include "bayesat/cli/model.hpp"

namespace bayesat::cli {

reductions::Shape read_shape(const Arguments& arguments) {
  return static_cast<reductions::Shape>(
      arguments.choice("shape", {"ordered", "chain", "balanced"}).value_or(0));
}

Input model_input(Call& call) {
  if (const auto text = call.arguments().text(formula_option.name)) return {"--formula", *text};
  call.budget().report("reading");
  return call.read(call.operand());
}

FileKind model_kind(const Call& call, const Input& input) {
  if (const Model* model = call.lent(input.name); model != nullptr && model->kind) return *model->kind;
  return call.arguments().has(formula_option.name) ? FileKind::expression : kind_of(input);
}

const FormulaFile& load_formula(Call& call, const Input& input) {
  if (const Model* model = call.lent(input.name); model != nullptr && model->kind) {
    if (!model->formula) throw InputError("this is a network, and a formula is needed");
    return *model->formula;
  }
  if (model_kind(call, input) == FileKind::expression) {
    return call.keep(FormulaFile(read_expression(input, call.budget())));
  }
  FormulaFile& file =
      call.keep(FormulaFile(read_dimacs(input, {call.arguments().has("ignore-header")}, call.budget())));
  call.warn(file.warnings);
  return file;
}

const FormulaFile& load_formula(Call& call) {
  return load_formula(call, model_input(call));
}

const Formula& plain_formula(Call& call, const DimacsFile& file) {
  if (const auto extras = beyond_plain(file.problem)) {
    call.warn(fmt::format("this command is about the plain formula, and leaves out the file's {}", *extras));
  }
  return file.problem.formula;
}

Circuit plain_circuit(Call& call, const FormulaFile& file) {
  return file.typed ? *file.typed : Circuit{plain_formula(call, file), {}};
}

}  // namespace bayesat::cli
