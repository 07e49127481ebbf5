// Both routes of `verify` reorder wide clauses and follow an elimination order. A fault in either step could
// mislead both alike, so each is checked, and these tests plant the faults.
#include <stdexcept>

#include "bayesat/formula/nesting.hpp"
#include "bayesat/reductions/cooper.hpp"
#include "bayesat/support/catch.hpp"

namespace bayesat::reductions {

TEST_CASE("any change to reordered clauses but their literals' order is caught") {
  const auto clauses = [](std::initializer_list<std::vector<std::uint32_t>> lists) {
    Lists<Literal> result;
    for (const auto& codes : lists) {
      std::vector<Literal> clause;
      clause.reserve(codes.size());
      for (const std::uint32_t code : codes) clause.push_back(Literal::from_code(code));
      result.add(clause);
    }
    return result;
  };
  const Lists<Literal> before = clauses({{0, 2, 4}, {0, 2, 5, 6}});
  const auto check = [&](const Lists<Literal>& after) { check_same_clauses(before, after, 4); };
  CHECK_NOTHROW(check(clauses({{4, 0, 2}, {6, 5, 2, 0}})));
  CHECK_THROWS_AS(check(clauses({{0, 2, 4}})), std::logic_error);                     // A lost clause.
  CHECK_THROWS_AS(check(clauses({{0, 2, 4}, {0, 2, 5, 6}, {0}})), std::logic_error);  // A new one.
  CHECK_THROWS_AS(check(clauses({{0, 2, 4}, {0, 2, 5}})), std::logic_error);          // A lost literal.
  CHECK_THROWS_AS(check(clauses({{0, 2, 4, 6}, {0, 2, 5, 6}})), std::logic_error);    // A new one.
  CHECK_THROWS_AS(check(clauses({{0, 2, 5}, {0, 2, 5, 6}})), std::logic_error);       // A wrong sign.
  CHECK_THROWS_AS(check(clauses({{0, 2, 2}, {0, 2, 5, 6}})), std::logic_error);       // A repeat.
  CHECK_THROWS_AS(check(clauses({{0, 2, 4}, {0, 2, 4, 6}})), std::logic_error);       // The other's literal.
  CHECK_THROWS_AS(check(clauses({{0, 2, 4}, {0, 2, 5, 8}})), std::logic_error);       // No such variable.
}

TEST_CASE("Cooper's network follows only a true elimination order") {
  Formula formula{3, {}};
  for (std::uint32_t i = 0; i < 3; ++i) formula.clauses.add({positive(Variable{i})});
  const auto build = [&](const EliminationForest& forest) { cooper_network(formula, {.forest = forest}); };
  CHECK_NOTHROW(build({{2, 0, 1}, {1, 3, 1}}));
  CHECK_THROWS_AS(build({{2, 0}, {1, 3, 1}}), std::logic_error);        // A variable is left out.
  CHECK_THROWS_AS(build({{2, 0, 0}, {1, 3, 1}}), std::logic_error);     // Another stands in its place.
  CHECK_THROWS_AS(build({{2, 0, 3}, {1, 3, 1}}), std::logic_error);     // No such variable.
  CHECK_THROWS_AS(build({{2, 0, 1, 1}, {1, 3, 1}}), std::logic_error);  // One too many.
  CHECK_THROWS_AS(build({{2, 0, 1}, {2, 3, 1}}), std::logic_error);     // A parent before its child.
  CHECK_THROWS_AS(build({{2, 0, 1}, {0, 3, 1}}), std::logic_error);     // Its own parent.
  CHECK_THROWS_AS(build({{2, 0, 1}, {1, 3}}), std::logic_error);        // No parent is given.
}

}  // namespace bayesat::reductions
