#include "bayesat/enumerate/models.hpp"

#include "bayesat/support/catch.hpp"

namespace bayesat {
namespace {

constexpr Variable x{0};
constexpr Variable y{1};

/// (x or y), with a third variable that is in no clause.
CountingProblem x_or_y() {
  CountingProblem problem{{3, {}}};
  problem.formula.clauses.add({positive(x), positive(y)});
  return problem;
}

TEST_CASE("enumeration counts over all declared variables") {
  CHECK(enumerate::count(x_or_y().formula) == 6);
  CHECK(enumerate::count(Formula{}) == 1);
}

TEST_CASE("enumeration multiplies the weights of shown literals") {
  CountingProblem problem = x_or_y();
  problem.weights = {2, 3, 5, 7, ratio(1, 2), ratio(1, 4)};
  CHECK(enumerate::count(problem).count == ratio((2 * 5 + 2 * 7 + 3 * 5) * 3, 4));
  problem.shown = {{x}};
  CHECK(enumerate::count(problem).count == 5);
  problem.shown.emplace();
  CHECK(enumerate::count(problem).count == 1);
}

TEST_CASE("a satisfiable formula can weigh nothing") {
  CountingProblem problem = x_or_y();
  problem.weights = {1, 1, 1, 1, 1, -1};
  CHECK(enumerate::count(problem).count == 0);
  CHECK(enumerate::count(problem).satisfiable);
  problem.formula.clauses.add(Clause{});
  CHECK_FALSE(enumerate::count(problem).satisfiable);
}

}  // namespace
}  // namespace bayesat
