// Counting models by hand. Half of the formulas have a majority, a quarter tie, and a quarter fall short.
#include <fmt/core.h>

#include <array>

#include "bayesat/enumerate/models.hpp"
#include "bayesat/teaching/exercise/formulas.hpp"
#include "bayesat/teaching/exercise/kind.hpp"

namespace bayesat::teaching {
namespace {

long models_of(const Formula& formula) {
  return enumerate::count(formula, exercise_budget()).get_si();
}

Key majsat_key(const Formula& formula, long models) {
  const long all = 1L << formula.variables;
  const auto answer = [&](long count) { return fmt::format("{}, {}", yes_or_no(2 * count > all), count); };
  const bool majority = 2 * models > all, tie = 2 * models == all;
  long without_overlap = all;
  for (const Clause clause : formula.clauses) without_overlap -= all >> clause.size();
  return {.form = Form::number,
          .verdict_first = true,
          .right = {answer(models), fmt::format("{}/{}", answer(models), all)},
          .misconceptions =
              {{tie ? "or-equal" : "wrong-verdict",
                tie ? "The count is right, but exactly half is no majority: MAJSAT asks for >, not ≥."
                    : fmt::format("The count is right. Compare it with half of all {} assignments.", all),
                {fmt::format("{}, {}", yes_or_no(!majority), models)}},
               {"counted-twice",
                "An assignment that falsifies two clauses must be subtracted only once.",
                {answer(without_overlap)}},
               {"counted-failures",
                "You counted the assignments that falsify the formula.",
                {answer(all - models)}},
               {"incomplete", "Give the number of models too.", {"yes", "no"}}},
          .otherwise =
              "This is not the number of models. Remember the variables that a clause does not mention."};
}

Document majsat_solution(const Formula& formula) {
  const long all = 1L << formula.variables;
  Grid grid{{"clause", "falsified by", "of which new", "left"}};
  Formula so_far{formula.variables};
  long left = all;
  for (const Clause clause : formula.clauses) {
    so_far.clauses.add(clause);
    const long before = std::exchange(left, models_of(so_far));
    grid.rows.push_back({as_math(clause_text(clause)), std::to_string(all >> clause.size()),
                         std::to_string(before - left), std::to_string(left)});
  }
  return {Paragraph{fmt::format(
              "Start from all {} assignments, and strike out those that falsify each clause in turn.", all)},
          grid,
          Paragraph{fmt::format("So $φ$ has {} models of {}, which is {}.", left, all,
                                2 * left > all    ? "more than half: yes"
                                : 2 * left == all ? "exactly half, and so no majority"
                                                  : "less than half: no")}};
}

}  // namespace

Exercise majsat_exercise(Random& random, unsigned level) {
  const int side = std::array{1, 1, 0, -1}[random.below(4U)];
  const auto size = by_level<FormulaSize>(level, {3, {2, 2, 3}}, {4, {2, 2, 3}}, {5, {2, 3, 3, 3}});
  Formula formula;
  long models = 0;
  do {
    formula = random_formula(random, size);
    models = models_of(formula);
  } while ((2 * models <=> 1L << size.variables) != (side <=> 0));
  return {
      formula_model(formula),
      {Paragraph{fmt::format(
           "Do more than half of the assignments to $x1, …, x{}$ satisfy this formula? How many do?",
           size.variables)},
       formula_display(formula)},
      "Answer `yes` or `no`, and then the number of models, as in `no, 1`.",
      Answers{majsat_key(formula, models),
              {"It is quicker to count the assignments that falsify some clause.",
               fmt::format(
                   "A clause of $k$ literals is false under one in $2^k$ of the {} assignments. Two clauses "
                   "can be false together unless one negates a literal of the other.",
                   1L << size.variables)},
              majsat_solution(formula)}};
}

}  // namespace bayesat::teaching
