#include "bayesat/generate/formulas.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <iterator>

#include "bayesat/formula/below.hpp"
#include "bayesat/generate/draw.hpp"

namespace bayesat::generate {
namespace {

constexpr std::uint32_t widest_equation = 10;

/// Sizes are doubles, so that no product of arguments overflows.
Formula empty_formula(double variables, double literals) {
  require(variables <= max_variables, fmt::format("that takes more than {} variables", max_variables));
  require(literals <= max_literals, fmt::format("that takes more than {} literals", max_literals));
  return {static_cast<std::uint32_t>(variables), {}};
}

std::vector<Literal> shuffled_literals(Random& random, std::uint32_t variables) {
  std::vector<Literal> literals(variables);
  for (std::uint32_t i = 0; i < variables; ++i) literals[i] = {Variable{i}, random.coin()};
  random.shuffle(literals);
  return literals;
}

void at_most_one(Formula& formula, std::span<const Literal> literals) {
  for (std::size_t i = 0; i < literals.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) formula.clauses.add({~literals[j], ~literals[i]});
  }
}

/// `count` variables, `stride` apart.
std::vector<Literal> line(std::uint32_t first, std::uint32_t count, std::uint32_t stride) {
  std::vector<Literal> literals(count);
  for (std::uint32_t i = 0; i < count; ++i) literals[i] = positive(Variable{first + i * stride});
  return literals;
}

/// The variables form a table, and each row has exactly one that is true.
void one_in_each_row(Formula& formula, std::uint32_t rows, std::uint32_t columns) {
  for (std::uint32_t row = 0; row < rows; ++row) {
    const std::vector<Literal> literals = line(row * columns, columns, 1);
    formula.clauses.add(literals);
    at_most_one(formula, literals);
  }
}

/// An odd number of the literals holds, or an even one: a clause against each pattern of the other kind.
void add_equation(Formula& formula, const std::vector<Literal>& literals, bool odd) {
  std::vector<Literal> clause(literals.size());
  for (std::uint32_t pattern = 0; pattern < 1U << literals.size(); ++pattern) {
    if ((std::popcount(pattern) % 2 == 1) == odd) continue;
    for (std::size_t i = 0; i < clause.size(); ++i)
      clause[i] = (pattern >> i & 1) != 0 ? ~literals[i] : literals[i];
    formula.clauses.add(clause);
  }
}

}  // namespace

GeneratedFormula exact_count(Random& random, std::uint32_t variables, const Integer& models) {
  Formula formula = empty_formula(variables, 0);
  require(models >= 0 && models <= power_of_two(variables),
          fmt::format("a formula over {0} variables has between 0 and 2^{0} models", variables));
  require_below(formula, shuffled_literals(random, variables), models);
  return {std::move(formula), models};
}

GeneratedFormula near_tie(Random& random, std::uint32_t variables, const Integer& margin) {
  Formula formula = empty_formula(variables, 0);
  require(variables > 0, "half of the assignments is a whole number only with a variable or more");
  const Integer half = power_of_two(variables - 1);
  require(abs(margin) <= half, fmt::format("the margin is at most 2^{} either way", variables - 1));
  std::vector<Literal> digits = shuffled_literals(random, variables);
  const Literal selector = digits.back();
  digits.pop_back();
  const Integer first = std::max(margin, Integer(0)) + random_below(random, half - abs(margin) + 1);
  require_below(formula, digits, first, std::vector{selector});
  for (Literal& digit : digits) digit = random.coin() ? digit : ~digit;
  random.shuffle(digits);
  require_below(formula, digits, half + margin - first, std::vector{~selector});
  return {std::move(formula), half + margin};
}

GeneratedFormula random_cnf(Random& random, std::uint32_t variables, std::uint32_t clauses,
                            std::uint32_t width) {
  Formula formula = empty_formula(variables, 1.0 * clauses * width);
  require(width <= variables, fmt::format("clauses of width {0} need at least {0} variables", width));
  std::vector<Literal> clause;
  for (std::uint32_t i = 0; i < clauses; ++i) {
    clause.clear();
    for (const std::uint64_t variable : random_subset(random, width, variables)) {
      clause.emplace_back(Variable(variable), random.coin());
    }
    formula.clauses.add(clause);
  }
  return {std::move(formula), std::nullopt};
}

GeneratedFormula pigeonhole(std::uint32_t pigeons, std::uint32_t holes) {
  const double cells = 1.0 * pigeons * holes;
  Formula formula = empty_formula(cells, (cells + 1) * (1.0 * pigeons + holes));
  one_in_each_row(formula, pigeons, holes);
  for (std::uint32_t hole = 0; hole < holes; ++hole) at_most_one(formula, line(hole, pigeons, holes));
  Integer seatings = 1;
  for (std::uint32_t seated = 0; seated < pigeons && seatings != 0; ++seated) seatings *= holes - seated;
  return {std::move(formula), seatings};
}

GeneratedFormula parity(Random& random, std::uint32_t variables, std::uint32_t equations, std::uint32_t width,
                        bool contradictory) {
  require(width >= 1 && width <= widest_equation,
          fmt::format("an equation has between 1 and {} variables", widest_equation));
  require(equations <= variables, "there are at most as many independent equations as variables");
  require(!contradictory || equations >= 2, "the contradiction takes two equations or more");
  Formula formula = empty_formula(variables, 1.0 * equations * width * (1U << (width - 1)));
  const std::vector<Literal> literals = shuffled_literals(random, variables);
  std::vector<Literal> sum;
  // Each equation has a variable that none before it has, so each halves the count.
  for (std::uint32_t own = variables - equations; own < variables; ++own) {
    std::vector<Literal> terms{literals[own]};
    for (const std::uint64_t other : random_subset(random, std::min(width - 1, own), own)) {
      terms.push_back(literals[other]);
    }
    std::ranges::sort(terms);
    add_equation(formula, terms, true);
    if (own + 2 < variables) continue;
    std::vector<Literal> next;
    std::ranges::set_symmetric_difference(sum, terms, std::back_inserter(next));
    sum = std::move(next);
  }
  if (contradictory) add_equation(formula, sum, true);
  return {std::move(formula), contradictory ? 0 : power_of_two(variables - equations)};
}

GeneratedFormula colouring(Random& random, std::uint32_t vertices, std::uint32_t edges,
                           std::uint32_t colours) {
  Formula formula =
      empty_formula(1.0 * vertices * colours, (1.0 * vertices * colours + 2.0 * edges) * colours);
  const std::uint64_t pairs = std::uint64_t{vertices} * (vertices - 1) / 2;
  require(edges <= pairs, fmt::format("a graph on {} vertices has at most {} edges", vertices, pairs));
  one_in_each_row(formula, vertices, colours);
  // Pairs are numbered by their larger vertex, which comes after `start` pairs of smaller ones.
  std::uint32_t larger = 1;
  std::uint64_t start = 0;
  for (const std::uint64_t pair : random_subset(random, edges, pairs)) {
    while (pair >= start + larger) start += larger++;
    for (std::uint32_t colour = 0; colour < colours; ++colour) {
      formula.clauses.add({negative(Variable((pair - start) * colours + colour)),
                           negative(Variable{larger * colours + colour})});
    }
  }
  return {std::move(formula), std::nullopt};
}

GeneratedFormula queens(std::uint32_t size) {
  Formula formula = empty_formula(1.0 * size * size, 4 * std::pow(size, 3));
  one_in_each_row(formula, size, size);
  for (std::uint32_t column = 0; column < size; ++column) {
    at_most_one(formula, line(column, size, size));
    at_most_one(formula, line(column, size - column, size + 1));
    at_most_one(formula, line(column, column + 1, size - 1));
  }
  for (std::uint32_t row = 1; row < size; ++row) {
    at_most_one(formula, line(row * size, size - row, size + 1));
    at_most_one(formula, line(row * size + size - 1, size - row, size - 1));
  }
  return {std::move(formula), std::nullopt};
}

}  // namespace bayesat::generate
