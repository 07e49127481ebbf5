#include "bayesat/choose/best_choice.hpp"
#include "bayesat/enumerate/models.hpp"
#include "bayesat/generate/formulas.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_models.hpp"

using namespace bayesat;
using namespace bayesat::choose;

namespace {

Integer models_with(Formula formula, const std::vector<Literal>& choice) {
  for (const Literal literal : choice) formula.clauses.add({literal});
  return enumerate::count(formula);
}

}  // namespace

TEST_CASE("the best choice leaves as many models as any") {
  Random random(1);
  for (int round = 0; round < 400; ++round) {
    const Formula formula = round % 2 == 0
                                ? testing::random_formula(random, 10)
                                : generate::random_cnf(random, 11, random.between(5, 25), 3).formula;
    std::vector<Variable> chosen;
    for (std::uint32_t i = 0; i < formula.variables && chosen.size() < 5; ++i) {
      if (random.coin()) chosen.push_back(Variable{i});
    }
    Integer most = 0;
    for (unsigned bits = 0; bits < 1U << chosen.size(); ++bits) {
      std::vector<Literal> choice(chosen.size());
      for (std::size_t i = 0; i < chosen.size(); ++i) choice[i] = {chosen[i], (bits >> i & 1) != 0};
      most = std::max(most, models_with(formula, choice));
    }
    const BestChoice best = best_choice({formula, {}}, chosen);
    CAPTURE(round);
    REQUIRE(best.models == most);
    REQUIRE(models_with(formula, best.choice) == most);
  }
}

TEST_CASE("a hundred chosen variables along a chain take far fewer branches than choices") {
  Formula formula{300, {}};
  std::vector<Variable> chosen;
  for (std::uint32_t i = 0; i + 3 < formula.variables; i += 3) {
    chosen.push_back(Variable{i});
    formula.clauses.add({positive(Variable{i}), positive(Variable{i + 1}), positive(Variable{i + 3})});
    formula.clauses.add({negative(Variable{i}), positive(Variable{i + 2}), negative(Variable{i + 3})});
  }
  chosen.push_back(Variable{297});
  const BestChoice best = best_choice({formula, {}}, chosen);
  CHECK(best.models == power_of_two(200));
  CHECK(best.branches < 2000);
}
