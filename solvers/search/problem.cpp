#include "bayesat/search/problem.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <stdexcept>

namespace bayesat::search {
namespace {

/// Sorted, with no repeated literal and no tautology.
Lists<Literal> normal_clauses(const Formula& formula, Pacer& pacer) {
  Lists<Literal> clauses;
  std::vector<Literal> literals;
  for (const Clause clause : formula.clauses) {
    pacer.spend(4 * clause.size());
    literals.assign(clause.begin(), clause.end());
    std::ranges::sort(literals);
    literals.erase(std::unique(literals.begin(), literals.end()), literals.end());
    if (std::ranges::adjacent_find(literals, {}, &Literal::variable) == literals.end()) clauses.add(literals);
  }
  return clauses;
}

/// By literal code, whether unit propagation makes it true. Nothing, if it finds a conflict.
std::optional<std::vector<bool>> forced_literals(const Formula& formula, Pacer& pacer) {
  std::vector<bool> forced(2 * std::size_t{formula.variables});
  std::vector<std::uint32_t> not_false;
  std::vector<std::uint32_t> urgent;
  for (const Clause clause : formula.clauses) {
    if (clause.size() < 2) urgent.push_back(static_cast<std::uint32_t>(not_false.size()));
    not_false.push_back(static_cast<std::uint32_t>(clause.size()));
  }
  if (urgent.empty()) return forced;

  const Lists<std::uint32_t> clauses_of = occurrences(formula);
  while (!urgent.empty()) {
    const Clause clause = formula.clauses[urgent.back()];
    urgent.pop_back();
    pacer.spend(4 * clause.size());
    const auto last =
        std::ranges::find_if(clause, [&](Literal literal) { return !forced[(~literal).code()]; });
    if (last == clause.end()) return std::nullopt;
    if (forced[last->code()]) continue;
    forced[last->code()] = true;
    for (const std::uint32_t shortened : clauses_of[(~*last).code()]) {
      if (--not_false[shortened] < 2) urgent.push_back(shortened);
    }
  }
  return forced;
}

Lists<Literal> residual_clauses(const Formula& formula, const std::vector<bool>& forced) {
  Lists<Literal> clauses;
  std::vector<Literal> literals;
  for (const Clause clause : formula.clauses) {
    if (std::ranges::any_of(clause, [&](Literal literal) { return forced[literal.code()]; })) continue;
    literals.clear();
    for (const Literal literal : clause) {
      if (!forced[(~literal).code()]) literals.push_back(literal);
    }
    clauses.add(literals);
  }
  return clauses;
}

}  // namespace

Variable Problem::add_variable(bool is_hidden) {
  hidden.push_back(is_hidden || !shows_gates);
  if (!weights.empty()) weights.resize(weights.size() + 2, 1);
  if (map) map->add_variable();
  return formula.add_variable();
}

void Problem::remove(Variable variable, Fate::Kind kind, Literal literal, std::span<const Clause> clauses) {
  hidden[index(variable)] = true;
  if (map) map->remove(variable, kind, literal, clauses);
}

void Problem::exchange_clauses(Lists<Literal> clauses) {
  if (history) history->record_exchange(formula.clauses, clauses);
  formula.clauses = std::move(clauses);
}

Scaled scale_to_integers(const Input& input) {
  Problem problem{input.formula, std::vector<bool>(input.formula.variables, input.shown != nullptr)};
  if (input.shown != nullptr) {
    for (const Variable variable : *input.shown) problem.hidden[index(variable)] = false;
  }
  if (input.weights == nullptr) return {std::move(problem)};

  problem.weights.assign(input.weights->size(), 1);
  std::vector<Integer> numerators;
  std::vector<Integer> denominators;
  for (std::uint32_t i = 0; i < problem.formula.variables; ++i) {
    if (problem.hidden[i]) continue;
    const std::array literals{positive(Variable{i}), negative(Variable{i})};
    const Rational& yes = (*input.weights)[literals[0].code()];
    const Rational& no = (*input.weights)[literals[1].code()];
    Integer common = gcd(yes.get_num(), no.get_num());
    if (common == 0) common = 1;
    if (yes < 0 && no < 0) common = -common;
    Integer denominator = lcm(yes.get_den(), no.get_den());
    for (const Literal literal : literals) {
      const Rational& weight = (*input.weights)[literal.code()];
      problem.weights[literal.code()] = weight.get_num() / common * (denominator / weight.get_den());
      if (weight == 0) problem.formula.clauses.add({~literal});
    }
    if (common != 1) numerators.push_back(std::move(common));
    if (denominator != 1) denominators.push_back(std::move(denominator));
  }
  problem.scale = product(std::move(numerators));
  return {std::move(problem), product(std::move(denominators))};
}

void tidy(Problem& problem, const Budget& budget) {
  Pacer pacer(budget);
  if (problem.history) problem.history->record(std::move(Script().step("tidy")));
  Formula& formula = problem.formula;
  formula.clauses = normal_clauses(formula, pacer);
  const std::optional<std::vector<bool>> forced = forced_literals(formula, pacer);
  if (!forced) return problem.refute();
  formula.clauses = residual_clauses(formula, *forced);

  std::vector<bool> used(formula.variables);
  for (const Literal literal : formula.clauses.items()) used[index(literal.variable())] = true;
  std::vector<Variable> kept;
  std::vector<Integer> factors{problem.scale};
  std::size_t doublings = 0;
  for (std::uint32_t i = 0; i < formula.variables; ++i) {
    const Variable variable{i};
    if (used[i]) {
      kept.push_back(variable);
      continue;
    }
    const Literal literal(variable, (*forced)[positive(variable).code()]);
    const bool is_forced = (*forced)[literal.code()];
    if (problem.has_weights(variable)) {
      factors.push_back(problem.weight(literal));
      if (!is_forced) factors.back() += problem.weight(~literal);
    } else if (!is_forced && !problem.hidden[i]) {
      ++doublings;
    }
    problem.remove(variable, is_forced ? Fate::Kind::fixed : Fate::Kind::free, literal);
  }
  problem.scale = product(std::move(factors)) << doublings;
  if (problem.scale == 0) return problem.refute();
  if (kept.size() < formula.variables) problem = renumbered(problem, kept);
  assert(is_tidy(problem.formula));
}

bool is_tidy(const Formula& formula) {
  return std::ranges::all_of(formula.clauses, [&](Clause clause) {
    return clause.size() >= 2 && index(clause.back().variable()) < formula.variables &&
           std::ranges::adjacent_find(clause, std::greater_equal(), &Literal::variable) == clause.end();
  });
}

Problem renumbered(const Problem& problem, std::span<const Variable> order) {
  constexpr Variable missing{~0U};
  Problem result{.scale = problem.scale,
                 .map = problem.map,
                 .history = problem.history,
                 .shows_gates = problem.shows_gates};
  if (result.map) result.map->renumber(order);
  const bool weighted = std::ranges::any_of(order, [&](Variable old) { return problem.has_weights(old); });
  std::vector<Variable> renamed(problem.formula.variables, missing);
  for (const Variable old : order) {
    if (renamed.at(index(old)) != missing) throw std::logic_error("an order repeats a variable");
    renamed[index(old)] = result.formula.add_variable();
    result.hidden.push_back(problem.is_hidden(old));
    if (!weighted) continue;
    result.weights.push_back(problem.weight(positive(old)));
    result.weights.push_back(problem.weight(negative(old)));
  }
  std::vector<Literal> literals;
  for (const Clause clause : problem.formula.clauses) {
    literals.clear();
    for (const Literal old : clause) {
      const Variable variable = renamed[index(old.variable())];
      if (variable == missing) throw std::logic_error("an order lacks a variable");
      literals.emplace_back(variable, old.is_positive());
    }
    std::ranges::sort(literals);
    result.formula.clauses.add(literals);
  }
  return result;
}

Lists<std::uint32_t> occurrences(const Formula& formula, std::size_t shortest) {
  return Lists<std::uint32_t>::grouped(2 * std::size_t{formula.variables}, [&](auto put) {
    for (std::uint32_t position = 0; position < formula.clauses.size(); ++position) {
      if (formula.clauses[position].size() < shortest) continue;
      for (const Literal literal : formula.clauses[position]) put(literal.code(), position);
    }
  });
}

Lists<Literal> implications(const Formula& formula) {
  return Lists<Literal>::grouped(2 * std::size_t{formula.variables}, [&](auto put) {
    for (const Clause clause : formula.clauses) {
      if (clause.size() != 2) continue;
      put((~clause[0]).code(), clause[1]);
      put((~clause[1]).code(), clause[0]);
    }
  });
}

}  // namespace bayesat::search
