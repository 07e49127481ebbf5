#include "bayesat/questions/balanced_majsat.hpp"

#include <fmt/core.h>

#include "bayesat/generate/draw.hpp"
#include "bayesat/questions/count.hpp"

namespace bayesat::questions {

generate::GeneratedFormula balanced_majsat(Random& random, std::uint32_t variables, std::uint32_t width,
                                           bool majority, const Budget& budget) {
  constexpr std::uint32_t widest = 20;
  generate::require(width >= 1 && width <= widest, fmt::format("the width is between 1 and {}", widest));
  Lists<Literal> drawn;
  const auto prefix = [&](std::size_t clauses) {
    while (drawn.size() < clauses)
      drawn.add(generate::random_cnf(random, variables, 1, width).formula.clauses[0]);
    CountingProblem problem{{variables, {}}};
    for (std::size_t i = 0; i < clauses; ++i) problem.formula.clauses.add(drawn[i]);
    const Integer models = count(problem, {}, budget).value().get_num();
    return generate::GeneratedFormula{std::move(problem.formula), models};
  };
  generate::GeneratedFormula yes = prefix(0);
  std::optional<generate::GeneratedFormula> no;
  const auto length = [](const generate::GeneratedFormula& each) { return each.formula.clauses.size(); };
  while (!no || length(*no) > length(yes) + 1) {
    const std::size_t clauses = no ? (length(yes) + length(*no)) / 2 : length(yes) + 1 + (3U << width) / 4;
    generate::GeneratedFormula next = prefix(clauses);
    if (2 * *next.models > power_of_two(variables)) {
      yes = std::move(next);
    } else {
      no = std::move(next);
    }
  }
  return majority ? yes : *no;
}

}  // namespace bayesat::questions
