#include "formulas.hpp"

#include <fmt/core.h>
#include <nanobind/stl/shared_ptr.h>

#include <algorithm>

#include "bayesat/commands/model.hpp"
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

/// As in a file, a literal whose negation alone has a weight gets the rest of 1.
std::vector<Rational> weights_from(const nb::dict& given, std::uint32_t variables) {
  std::vector<Rational> weights(2 * std::size_t{variables}, 1);
  std::vector<bool> is_given(weights.size());
  for (const auto [number, weight] : given) {
    const Literal literal = literal_from(number, variables);
    weights[literal.code()] = parse_rational(spelled(weight));
    is_given[literal.code()] = true;
  }
  for (std::uint32_t code = 0; code < weights.size(); ++code) {
    if (!is_given[code] || is_given[code ^ 1]) continue;
    if (weights[code] < 0 || weights[code] > 1) {
      throw InputError(fmt::format("variable {} has one weight, outside 0..1; give both of its literals one",
                                   code / 2 + 1));
    }
    weights[code ^ 1] = 1 - weights[code];
  }
  return weights;
}

std::shared_ptr<Model> build_formula(nb::handle clauses, nb::handle variables, nb::handle weights,
                                     nb::handle shown) {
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
  return std::make_shared<Model>(FormulaFile(DimacsFile{std::move(problem)}));
}

nb::list clauses_of(const Model& model) {
  nb::list clauses;
  for (const Clause clause : model.formula.value().problem.formula.clauses) {
    nb::list literals;
    for (const Literal literal : clause)
      literals.append((literal.is_positive() ? 1L : -1L) * (literal.code() / 2 + 1));
    clauses.append(literals);
  }
  return clauses;
}

}  // namespace

void bind_formulas(nb::module_& module) {
  module.def("formula", build_formula, nb::arg(), nb::arg().none(), nb::arg().none(), nb::arg().none());
  module.def("clauses", clauses_of);
}

}  // namespace bayesat::python
