#include "plain.hpp"

#include <algorithm>

namespace bayesat::testing {
namespace {

/// The clauses that can be judged once each number of variables has a value.
std::vector<std::vector<Clause>> by_last_variable(const Formula& formula) {
  std::vector<std::vector<Clause>> groups(formula.variables + 1);
  for (const Clause clause : formula.clauses) {
    groups[clause.empty() ? 0 : index(std::ranges::max(clause).variable()) + 1].push_back(clause);
  }
  return groups;
}

}  // namespace

void for_each_model(const Formula& formula, const std::function<void(const Assignment&)>& visit) {
  const auto groups = by_last_variable(formula);
  std::vector<char> values(formula.variables);
  const std::function<void(std::uint32_t)> extend = [&](std::uint32_t assigned) {
    for (const Clause clause : groups[assigned]) {
      bool holds = false;
      for (const Literal literal : clause) {
        holds = holds || (values[index(literal.variable())] != 0) == literal.is_positive();
      }
      if (!holds) return;
    }
    if (assigned == formula.variables) return visit(Assignment(values.begin(), values.end()));
    for (const char value : {'\0', '\1'}) {
      values[assigned] = value;
      extend(assigned + 1);
    }
  };
  extend(0);
}

Integer plain_count(const Formula& formula) {
  // The last variable goes first, since a reduction to MAJSAT puts its switch there.
  const std::uint32_t count = formula.variables;
  const auto turn = [&](Literal literal) { return (index(literal.variable()) + 1) % count; };
  struct Open {
    std::vector<unsigned char> satisfied_by;  ///< For each turn: 1 for true, 2 for false, 3 for either.
    std::uint32_t last_turn = 0;
  };
  std::vector<Open> clauses;
  for (const Clause clause : formula.clauses) {
    if (clause.empty()) return 0;
    Open& open = clauses.emplace_back(Open{std::vector<unsigned char>(count)});
    for (const Literal literal : clause) {
      open.satisfied_by[turn(literal)] |= literal.is_positive() ? 1 : 2;
      open.last_turn = std::max(open.last_turn, turn(literal));
    }
  }
  using Opens = std::vector<const Open*>;
  const std::function<Integer(const Opens&, std::uint32_t)> extend = [&](const Opens& open,
                                                                         std::uint32_t now) {
    if (open.empty()) return power_of_two(count - now);
    Integer models;
    for (const int value : {1, 2}) {
      const auto is_met = [&](const Open* each) { return (each->satisfied_by[now] & value) != 0; };
      Opens rest = open;
      std::erase_if(rest, is_met);
      if (std::ranges::count(rest, now, &Open::last_turn) == 0) models += extend(rest, now + 1);
    }
    return models;
  };
  Opens all;
  for (const Open& open : clauses) all.push_back(&open);
  return extend(all, 0);
}

Rational plain_weighted_count(const CountingProblem& problem) {
  // A variable that no clause forces to be false is summed out on the spot when it is only ever implied and
  // shares no clause with another such, as parameters are; otherwise they would multiply the models.
  const Formula& formula = problem.formula;
  const std::vector<Rational>& weights = *problem.weights;
  std::vector<bool> implied_only(formula.variables, true);
  for (const Clause clause : formula.clauses) {
    for (std::size_t i = 0; i < clause.size(); ++i) {
      if (!clause[i].is_positive() || i + 1 < clause.size())
        implied_only[index(clause[i].variable())] = false;
    }
  }
  Formula rest{formula.variables, {}};
  std::vector<Clause> implications;
  for (const Clause clause : formula.clauses) {
    if (!clause.empty() && implied_only[index(clause.back().variable())]) {
      implications.push_back(clause);
    } else {
      rest.clauses.add(clause);
    }
  }
  for (std::uint32_t i = 0; i < formula.variables; ++i) {
    if (implied_only[i]) rest.clauses.add({negative(Variable{i})});
  }
  Rational total;
  for_each_model(rest, [&](const Assignment& model) {
    const auto holds = [&](Literal literal) {
      return model[index(literal.variable())] == literal.is_positive();
    };
    std::vector<bool> forced(formula.variables);
    for (const Clause clause : implications) {
      if (std::ranges::none_of(clause, holds)) forced[index(clause.back().variable())] = true;
    }
    Rational weight = 1;
    for (std::uint32_t i = 0; i < formula.variables; ++i) {
      const Literal literal(Variable{i}, model[i] || forced[i]);
      weight *= weights[literal.code()] + (implied_only[i] && !forced[i] ? weights[(~literal).code()] : 0);
    }
    total += weight;
  });
  return total;
}

}  // namespace bayesat::testing
