#include "bayesat/sat/sat.hpp"

#include <set>

#include "bayesat/enumerate/models.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_models.hpp"

namespace bayesat {
namespace {

Formula pigeonhole(std::uint32_t holes) {
  Formula formula{(holes + 1) * holes, {}};
  const auto sits = [&](std::uint32_t pigeon, std::uint32_t hole) { return Variable{pigeon * holes + hole}; };
  for (std::uint32_t pigeon = 0; pigeon <= holes; ++pigeon) {
    std::vector<Literal> somewhere;
    for (std::uint32_t hole = 0; hole < holes; ++hole) {
      somewhere.push_back(positive(sits(pigeon, hole)));
      for (std::uint32_t other = 0; other < pigeon; ++other) {
        formula.clauses.add({negative(sits(pigeon, hole)), negative(sits(other, hole))});
      }
    }
    formula.clauses.add(somewhere);
  }
  return formula;
}

TEST_CASE("every model is listed once") {
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Formula formula = testing::random_formula(random, 9);
    std::set<Assignment> models;
    bool all_new_models = true;
    sat::for_each_model(formula, [&](const Assignment& model) {
      all_new_models = all_new_models && formula.satisfied_by(model) && models.insert(model).second;
      return true;
    });
    REQUIRE(all_new_models);
    REQUIRE(enumerate::count(formula) == models.size());
    REQUIRE(sat::solve(formula).has_value() == !models.empty());
  }
}

TEST_CASE("a limit is never taken for unsatisfiability") {
  CHECK_FALSE(sat::solve(pigeonhole(5)));
  CHECK_THROWS_AS(sat::solve(pigeonhole(14), Budget({.seconds = 0.02})), Stopped);
  CHECK_THROWS_AS(sat::solve(pigeonhole(14), Budget({.memory = 1000})), Stopped);
}

}  // namespace
}  // namespace bayesat
