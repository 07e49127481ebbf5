#include "bayesat/formats/formulas/dimacs_encoding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cassert>
#include <utility>

#include "bayesat/formula/below.hpp"

namespace bayesat {
namespace {

/// An XOR of k literals is 2^(k-1) clauses with no new variable. Those that people write by hand stay so.
constexpr std::size_t longest_direct_xor = 6;

/// Returns the first of them.
std::uint32_t add_variables(Formula& formula, std::size_t count) {
  if (formula.variables + count > max_variables) {
    throw Stopped(StopReason::declined,
                  fmt::format("with its XOR lines and its factor, the formula needs more than {} variables",
                              max_variables));
  }
  return std::exchange(formula.variables, formula.variables + static_cast<std::uint32_t>(count));
}

Literal add_and_gate(Circuit& circuit, Literal a, Literal b) {
  circuit.vocabulary.gates.add({a, b});
  return positive(Variable{add_variables(circuit.formula, 1)});
}

/// Requires an odd number of the literals to be true.
void add_xor(Circuit& circuit, Clause constraint) {
  std::vector<Literal> literals(constraint.begin(), constraint.end());
  // One gate's output stands for the last two literals, down to three, for four clauses.
  while (constraint.size() > longest_direct_xor && literals.size() > 3) {
    const Literal b = literals.back();
    literals.pop_back();
    const Literal both = add_and_gate(circuit, literals.back(), b);
    const Literal neither = add_and_gate(circuit, ~literals.back(), ~b);
    literals.back() = add_and_gate(circuit, ~both, ~neither);
  }
  // Each clause rules out one assignment with an even number of true literals.
  std::vector<Literal> clause(literals.size());
  for (unsigned trues = 0; trues < 1U << literals.size(); ++trues) {
    if (std::popcount(trues) % 2 == 1) continue;
    for (std::size_t i = 0; i < clause.size(); ++i) clause[i] = (trues >> i & 1) ? ~literals[i] : literals[i];
    circuit.formula.clauses.add(clause);
  }
}

/// Adds shown variables of their own, which have `factor` models: a count without weights stays one.
void multiply_by_models(CountingProblem& problem, const Integer& factor, Allowance& allowance) {
  const std::size_t twos = factor == 0 ? 0 : mpz_scan1(factor.get_mpz_t(), 0);
  const Integer odd = factor >> twos;
  const std::size_t length = odd == 1 ? 0 : bit_length(odd);
  allowance.claim(length * length * sizeof(Literal) / 2 + twos * sizeof(Variable));
  std::vector<Literal> digits;
  for (auto next = add_variables(problem.formula, length + twos); next < problem.formula.variables; ++next) {
    if (digits.size() < length) digits.push_back(positive(Variable{next}));
    if (problem.shown) problem.shown->push_back(Variable{next});
  }
  require_below(problem.formula, digits, odd);
}

/// Adds a shown variable that must be true, and weighs `factor`.
void multiply_by_weight(CountingProblem& problem, const Rational& factor) {
  const Variable variable{add_variables(problem.formula, 1)};
  problem.formula.clauses.add({positive(variable)});
  if (problem.shown) problem.shown->push_back(variable);
  if (!problem.weights) problem.weights.emplace();
  problem.weights->resize(2 * std::size_t{problem.formula.variables}, 1);
  (*problem.weights)[positive(variable).code()] = factor;
}

}  // namespace

void encode(StatedProblem stated, DimacsFile& file, Allowance& allowance) {
  CountingProblem& problem = file.problem;
  if (stated.xors.empty() && stated.factor == 1) {
    problem = std::move(stated.problem);
  } else {
    problem = stated.problem;
    Circuit circuit{std::move(problem.formula), {}};
    for (const Clause constraint : stated.xors) {
      constexpr std::size_t bytes_a_literal = 500;  // Its share of the clauses, gates and weights.
      allowance.claim((constraint.size() + 1) * bytes_a_literal);
      add_xor(circuit, constraint);
    }
    problem.formula = to_cnf(circuit);
    if (stated.factor == 1) {
      if (!circuit.vocabulary.gates.empty()) file.circuit = std::move(circuit);
    } else if (problem.weights || stated.factor < 0 || stated.factor.get_den() != 1) {
      constexpr std::size_t bytes_a_variable = 200;
      allowance.claim(problem.formula.variables * bytes_a_variable);
      multiply_by_weight(problem, stated.factor);
    } else {
      multiply_by_models(problem, stated.factor.get_num(), allowance);
    }
    file.stated = std::move(stated);
  }
  if (problem.weights) problem.weights->resize(2 * std::size_t{problem.formula.variables}, 1);
  assert(!problem.shown || std::ranges::is_sorted(*problem.shown));
}

}  // namespace bayesat
