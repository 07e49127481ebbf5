// The reductions from one question about a formula to another. They pad it, negate it or move its threshold.
#include <algorithm>

#include "bayesat/formula/below.hpp"
#include "bayesat/reductions/steps.hpp"

namespace bayesat::reductions {
namespace {

/// A defined variable stands for this many digits of a comparison.
constexpr std::size_t digits_a_link = 8;
/// Up to 256 variables always get the plain padding, which is the one that a course teaches.
constexpr std::size_t plain_literals_allowed = std::size_t{256} * 256;

std::vector<Literal> first_variables(std::uint32_t count) {
  std::vector<Literal> literals(count);
  for (std::uint32_t i = 0; i < count; ++i) literals[i] = positive(Variable{i});
  return literals;
}

Formula& formula_of(Reduced& reduced) {
  return std::get<FormulaInstance>(reduced.target.body).circuit.formula;
}

/// Replaces all of the clause but its first literal by a new variable. That is their disjunction where the
/// first literal is false, and false elsewhere.
void shorten_by_link(Formula& formula, std::vector<Literal>& clause) {
  const Literal unless = clause.front();
  const Literal link = positive(formula.add_variable());
  formula.clauses.add({~unless, ~link});
  for (const Literal literal : std::span(clause).subspan(1)) formula.clauses.add({unless, ~literal, link});
  clause.push_back(~link);
  formula.clauses.add(clause);
  clause = {unless, link};
}

/// As require_below(), for a positive bound, in linear size and over new digits.
void require_below_by_links(Formula& formula, std::uint32_t digits, const Integer& bound, Literal unless) {
  const Integer largest = bound - 1;
  const std::uint32_t first = formula.variables;
  for (std::uint32_t i = 0; i < digits; ++i) formula.add_variable();
  std::vector<Literal> clause{unless};
  for (std::uint32_t i = 0; i < digits; ++i) {
    if (clause.size() > digits_a_link + 1) shorten_by_link(formula, clause);
    clause.push_back(negative(Variable{first + i}));
    if (mpz_tstbit(largest.get_mpz_t(), digits - 1 - i) != 0) continue;
    formula.clauses.add(clause);
    clause.pop_back();
  }
}

/// The first digit of the padding is the most significant.
Reduced with_padding(Reduced padded, std::span<const Literal> digits, const Integer& more_than) {
  const Integer padding = std::max<Integer>(power_of_two(digits.size()) - more_than, 0);
  const Literal formula_chosen = negative(Variable(digits.size()));
  require_below(formula_of(padded), digits, padding, {&formula_chosen, 1});
  padded.back.offset = -padding;
  return padded;
}

/// Each side of the first choice leaves the other's n variables free, which makes 2^n (s + 2^n - k) models.
Reduced by_way_of_a_power_of_two(Reduced raised, const Integer& more_than) {
  Formula& formula = formula_of(raised);
  const std::uint32_t count = formula.variables - 1;
  const Integer all = power_of_two(count);
  require_below_by_links(formula, count, all - more_than, negative(Variable{count}));
  raised.back.factor = ratio(1, all);
  raised.back.offset = more_than - all;
  // The one wide clause is over the leading digits. On the links it leaves the formula's width as it was.
  std::vector<Literal> digits = first_variables(formula.variables);
  std::ranges::reverse(digits);
  Reduced padded = with_padding(pad_to_majsat({std::move(formula), {}}), digits, all * all);
  return {std::move(padded.target), raised.back.after(padded.back)};
}

Circuit negation(Circuit circuit) {
  Formula negated{circuit.formula.variables, {}};
  std::vector<Literal> some_clause_fails;
  std::vector<Literal> fails;
  for (const Clause clause : circuit.formula.clauses) {
    fails.clear();
    for (const Literal literal : clause) fails.push_back(~literal);
    circuit.vocabulary.gates.add(fails);
    some_clause_fails.push_back(positive(negated.add_variable()));
  }
  negated.clauses.add(some_clause_fails);
  return {std::move(negated), std::move(circuit.vocabulary)};
}

}  // namespace

Reduced pad_to_majsat(const Circuit& circuit) {
  const Formula cnf = to_cnf(circuit);
  Formula padded{cnf.variables, {}};
  const Variable fresh = padded.add_variable();
  std::vector<Literal> literals;
  for (const Clause clause : cnf.clauses) {
    literals.assign(clause.begin(), clause.end());
    literals.push_back(positive(fresh));
    padded.clauses.add(literals);
  }
  const auto witness = [fresh, own = keep_first(circuit.inputs())](const Witness& model) {
    return model[index(fresh)] == true_state ? std::nullopt : own(model);
  };
  return {{Problem::majsat, FormulaInstance{{std::move(padded), {}}}},
          {1, -power_of_two(cnf.variables), witness}};
}

// NP is within PP. With a fresh variable in every clause, half of all assignments are models for free, and
// any model of the formula tips the balance.
Reduced sat_to_majsat(Instance source) {
  const FormulaInstance instance = std::get<FormulaInstance>(std::move(source.body));
  return pad_to_majsat(instance.circuit);
}

// Any threshold can be moved to one half. A fresh variable chooses between the formula and a second one with
// exactly 2^n - k models, so the whole has more than half exactly when s > k.
//
// That padding is quadratic in n, and defined variables cannot shorten it: each would halve its share of the
// assignments, which must be nearly all. For a power of two it is one clause, though. So a large instance
// first has its threshold raised to one, by padding whose share does not matter.
Reduced count_above_to_majsat(Instance source) {
  const FormulaInstance instance = std::get<FormulaInstance>(std::move(source.body));
  Reduced reduced = pad_to_majsat(instance.circuit);
  if (instance.more_than < 0) {
    // Always yes. No formula has more than 2^n models to offer, so a second variable gives the majority.
    Reduced twice = pad_to_majsat({formula_of(reduced), {}});
    return {std::move(twice.target), reduced.back.after(twice.back)};
  }
  const std::uint32_t count = formula_of(reduced).variables - 1;
  // The plain padding has a clause for each 1 of k.
  const std::size_t plain_literals = mpz_popcount(instance.more_than.get_mpz_t()) * count;
  if (instance.more_than < power_of_two(count) &&
      plain_literals > plain_literals_allowed + digits_a_link * count)
    return by_way_of_a_power_of_two(std::move(reduced), instance.more_than);
  return with_padding(std::move(reduced), first_variables(count), instance.more_than);
}

// A count is a whole number, so it exceeds p 2^n exactly when it exceeds that number's floor.
Reduced majsat_to_count_above(Instance source) {
  auto& instance = std::get<FormulaInstance>(source.body);
  instance.more_than = Integer(Rational(instance.threshold << instance.circuit.inputs()));
  source.problem = Problem::count_above;
  return {std::move(source), {}};
}

// PP is closed under complement, and so contains coNP. A gate for each clause says that it is false, and one
// clause asks for some gate: the models of that are the 2^n - s assignments that were none.
Reduced complement_to_count_above(Instance source) {
  auto& instance = std::get<FormulaInstance>(source.body);
  const Integer all = power_of_two(instance.circuit.inputs());
  // s <= most exactly when 2^n - s > 2^n - most - 1.
  const Integer most = source.problem == Problem::unsat ? 0 : Integer(Rational(instance.threshold * all));
  FormulaInstance target{.circuit = negation(std::move(instance.circuit)), .more_than = all - most - 1};
  return {{Problem::count_above, std::move(target)}, {-1, all}};
}

}  // namespace bayesat::reductions
