#include "formulas.hpp"

#include <fmt/core.h>
#include <nanobind/stl/shared_ptr.h>

#include <algorithm>

#include "bayesat/commands/model.hpp"
#include "bayesat/formats/formulas/literal_weights.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat::python {
namespace {

using commands::Model;

Literal literal_from(nb::handle number, std::uint32_t most) {
  const long value = PyBool_Check(number.ptr()) ? 0 : PyLong_AsLong(number.ptr());
  if (value == -1 && PyErr_Occurred() != nullptr) {
    PyErr_Clear();
  } else if (value != 0 && value >= -static_cast<long>(most) && value <= most) {
    return {Variable{static_cast<std::uint32_t>(std::abs(value) - 1)}, value > 0};
  }
  throw InputError(fmt::format("{:.40} is no literal: variables are the whole numbers from 1 to {}",
                               nb::repr(number).c_str(), most));
}

Formula formula_from(nb::handle clauses, std::uint32_t most) {
  Formula formula;
  std::vector<Literal> literals;
  for (const nb::handle clause : clauses) {
    if (!is_collection(clause))
      throw nb::type_error("a formula is a list of clauses, and each clause a list of literals");
    literals.clear();
    for (const nb::handle number : clause) {
      literals.push_back(literal_from(number, most));
      formula.variables = std::max(formula.variables, literals.back().code() / 2 + 1);
    }
    formula.clauses.add(literals);
  }
  return formula;
}

std::vector<Rational> weights_from(const nb::dict& given, std::uint32_t variables) {
  LiteralWeights weights(variables);
  for (const auto [number, weight] : given)
    weights.set(literal_from(number, variables), parse_rational(spelled(weight)));
  for (const auto [number, weight] : given) weights.complete(literal_from(number, variables));
  return weights.take();
}

/// `lines` are the lines of a DIMACS file that are no clauses.
std::shared_ptr<Model> build_formula(nb::handle clauses, nb::handle variables, nb::handle weights,
                                     nb::handle shown, const nb::str& lines, bool may_add_variables) {
  const long declared = variables.is_none() ? max_variables : PyLong_AsLong(variables.ptr());
  if (declared < 0 || declared > max_variables) {
    PyErr_Clear();
    throw InputError(fmt::format("variables must be a whole number from 0 to {}", max_variables));
  }
  CountingProblem problem{formula_from(clauses, static_cast<std::uint32_t>(declared))};
  std::uint32_t& count = problem.formula.variables;
  if (!variables.is_none()) count = static_cast<std::uint32_t>(declared);
  if (!weights.is_none()) problem.weights = weights_from(nb::cast<nb::dict>(weights), count);
  if (!shown.is_none()) {
    std::vector<Variable>& list = problem.shown.emplace();
    for (const nb::handle number : shown) list.push_back(literal_from(number, count).variable());
    std::ranges::sort(list);
    list.erase(std::unique(list.begin(), list.end()), list.end());
  }
  DimacsFile file = read_dimacs_lines(std::move(problem), {"comments", spelled(lines)}, may_add_variables);
  for (const std::string& warning : file.warnings) support("warn")(to_text(warning));
  return std::make_shared<Model>(FormulaFile(std::move(file)));
}

nb::list clauses_of(const Model& model) {
  nb::list clauses;
  for (const Clause clause : model.formula.value().problem.formula.clauses) {
    nb::list literals;
    for (const Literal literal : clause) literals.append(dimacs_number(literal));
    clauses.append(literals);
  }
  return clauses;
}

}  // namespace

void bind_formulas(nb::module_& module) {
  module.def("formula", build_formula, nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none(),
             nb::arg(), nb::arg());
  module.def("clauses", clauses_of);
}

}  // namespace bayesat::python
