#include "bayesat/cli/formula_input.hpp"

#include <fmt/core.h>

namespace bayesat::cli {

reductions::Shape read_shape(const Arguments& arguments) {
  return static_cast<reductions::Shape>(
      arguments.choice("shape", {"ordered", "chain", "balanced"}).value_or(0));
}

DimacsFile& load_formula(Call& call, const Input& input) {
  DimacsFile& file = call.keep(read_dimacs(input, {call.arguments().has("ignore-header")}, call.budget()));
  call.warn(file.warnings);
  return file;
}

DimacsFile& load_formula(Call& call) {
  call.budget().report("reading");
  return load_formula(call, read_input(call.operand(), call.budget()));
}

const Formula& plain_formula(Call& call, const DimacsFile& file) {
  if (const auto extras = beyond_plain(file.problem)) {
    call.warn(fmt::format("this command is about the plain formula, and leaves out the file's {}", *extras));
  }
  return file.problem.formula;
}

}  // namespace bayesat::cli
