// PP's neighbours: E-MAJSAT, counting by MAJSAT, the membership machine, and whole routes on the real
// engines.
#include <map>

#include "bayesat/audit/check_route.hpp"
#include "bayesat/choose/best_choice.hpp"
#include "bayesat/eliminate/eliminate.hpp"
#include "bayesat/enumerate/models.hpp"
#include "bayesat/enumerate/outcomes.hpp"
#include "bayesat/generate/draw.hpp"
#include "bayesat/lecture/balanced_majsat.hpp"
#include "bayesat/lecture/count_by_majsat.hpp"
#include "bayesat/lecture/machine.hpp"
#include "bayesat/questions/count.hpp"
#include "bayesat/questions/majsat.hpp"
#include "bayesat/questions/sat.hpp"
#include "bayesat/reductions/cooper.hpp"
#include "bayesat/reductions/route.hpp"
#include "bayesat/reductions/steps.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_models.hpp"

using namespace bayesat;
using namespace bayesat::audit;
using namespace bayesat::choose;
using namespace bayesat::lecture;
using namespace bayesat::questions;
using namespace bayesat::reductions;

namespace {

Integer models_with(Formula formula, const std::vector<Literal>& choice) {
  for (const Literal literal : choice) formula.clauses.add({literal});
  return enumerate::count(formula);
}

/// The probability that the majority of an odd number of runs is right.
Rational majority_chance(const Rational& right, unsigned long runs) {
  std::vector<Rational> chances{1};
  for (unsigned long run = 0; run < runs; ++run) {
    chances.emplace_back(0);
    for (std::size_t k = chances.size() - 1; k > 0; --k)
      chances[k] = chances[k] * (1 - right) + chances[k - 1] * right;
    chances[0] *= 1 - right;
  }
  Rational total;
  for (std::size_t k = runs / 2 + 1; k <= runs; ++k) total += chances[k];
  return total;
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

TEST_CASE("at most n + 1 MAJSAT questions give the count") {
  Random random(2);
  for (int round = 0; round < 100; ++round) {
    const Formula formula = testing::random_formula(random, 8);
    const MajsatCount result = count_by_majsat({formula, {}});
    REQUIRE(result.models.is_exact());
    REQUIRE(result.models.lower == enumerate::count(formula));
    REQUIRE(result.questions <= formula.variables + 1);
  }
}

TEST_CASE("a balanced no is its yes with one clause more") {
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Random first(seed);
    Random second(seed);
    const auto yes = balanced_majsat(first, 10, 5, true);
    const auto no = balanced_majsat(second, 10, 5, false);
    CHECK(no.formula.clauses.size() == yes.formula.clauses.size() + 1);
    CHECK(enumerate::count(yes.formula) == *yes.models);
    CHECK(*yes.models > 512);
    CHECK(enumerate::count(no.formula) <= 512);
  }
}

TEST_CASE("wide clauses are balanced over any number of variables") {
  for (const auto& [variables, width] : {std::pair(6U, 6U), {14U, 9U}, {25U, 7U}, {50U, 6U}}) {
    Random first(variables);
    Random second(variables);
    const auto yes = balanced_majsat(first, variables, width, true);
    const auto no = balanced_majsat(second, variables, width, false);
    CHECK(no.formula.clauses.size() == yes.formula.clauses.size() + 1);
    CHECK(count({yes.formula}, {}, Budget()).value() == *yes.models);
    CHECK(count({no.formula}, {}, Budget()).value() == *no.models);
    CHECK(*yes.models > power_of_two(variables - 1));
    CHECK(*no.models <= power_of_two(variables - 1));
  }
}

TEST_CASE("the number of votes is the least that reaches the confidence") {
  for (const Rational& right : {ratio(9, 10), ratio(2, 3), ratio(3, 5), Rational(1)}) {
    for (const Rational& confidence : {ratio(1, 2), ratio(9, 10), ratio(972, 1000)}) {
      const Votes votes = *votes_needed(right, confidence);
      const unsigned long runs = votes.runs.get_ui();
      CHECK(votes.least);
      CHECK(majority_chance(right, runs) >= confidence);
      CHECK((runs == 1 || majority_chance(right, runs - 2) < confidence));
      CHECK(votes_needed(1 - right, confidence)->runs == runs);
    }
  }
  CHECK_FALSE(votes_needed(ratio(1, 2), ratio(9, 10)));
  // ln(100) / 2 = 2.302585...
  const Votes many = *votes_needed(ratio(1, 2) + ratio(1, power_of_ten(20)), ratio(99, 100));
  CHECK(many.runs / power_of_ten(34) == 2302585);
  CHECK_FALSE(many.least);
}

TEST_CASE("the machine accepts as often as inference says") {
  Random random(3);
  constexpr int runs = 4000;
  for (int round = 0; round < 40; ++round) {
    NetworkInstance instance{testing::random_network(random, 4), {}};
    instance.question = {.evidence = testing::random_evidence(random, instance.network),
                         .threshold = Threshold{ratio(random.below(5), 4)}};
    const Rational chance = enumerate::probability(instance.network, instance.question.evidence);
    const MachineRun run = run_machine(instance, runs, round);
    REQUIRE(run.above == (chance > instance.question.threshold->value));
    REQUIRE(abs(ratio(run.accepted, runs) - run.acceptance) < ratio(4, 100));
  }
}

TEST_CASE("the check of a route passes, and fails when the target is off by one model") {
  Random random(4);
  const std::vector<std::pair<Problem, Problem>> pairs{{Problem::majsat, Problem::ti},
                                                       {Problem::sat, Problem::mpe},
                                                       {Problem::e_majsat, Problem::map},
                                                       {Problem::unsat, Problem::majsat},
                                                       {Problem::count, Problem::weighted_count}};
  for (const auto& [from, to] : pairs) {
    for (int round = 0; round < 20; ++round) {
      FormulaInstance instance{{testing::random_formula(random, 6), {}}};
      if (from == Problem::e_majsat && instance.circuit.inputs() > 2)
        instance.chosen = {Variable{2}, Variable{0}};
      const Instance source{from, instance};
      Journey journey = follow(route_for(source, to), source, {});
      REQUIRE(check_route(source, journey).agree());
      journey.back.offset += 1;
      REQUIRE_FALSE(check_route(source, journey).agree());
    }
  }
}

TEST_CASE("wide nested clauses behind a switch are counted, bounded and inferred") {
  Random random(5);
  for (const int margin : {-1, 0, 1}) {
    const auto [formula, models] = generate::near_tie(random, 60, margin);
    REQUIRE(search::count(formula).value() == *models);
    REQUIRE(*majsat(formula, ratio(1, 2)).majority == (margin > 0));
    const Instance source{Problem::majsat, FormulaInstance{{formula, {}}}};
    REQUIRE(check_route(source, formula_to_sti(source, {})).agree());
  }
}

TEST_CASE("nested clauses make one chain, under weights and projection too") {
  Random random(7);
  for (int round = 0; round < 4; ++round) {
    constexpr std::uint32_t variables = 200;
    const Integer models = generate::random_below(random, power_of_two(variables));
    CountingProblem problem{generate::exact_count(random, variables, models).formula};
    REQUIRE(search::count(problem).value() == models);

    auto& weights = problem.weights.emplace();
    for (std::uint32_t i = 0; i < 2 * variables; ++i) weights.emplace_back(random.between(1, 3));
    REQUIRE(search::count(problem).value() == count(problem, {CountEngine::eliminate}).value());

    // A hidden variable that occurs with one sign satisfies its clauses.
    problem.weights.reset();
    const Literal hidden =
        problem.formula.clauses.items()[random.below(problem.formula.clauses.items().size())];
    Formula satisfied = problem.formula;
    satisfied.clauses.add({hidden});
    auto& shown = problem.shown.emplace();
    for (std::uint32_t i = 0; i < variables; ++i) {
      if (Variable{i} != hidden.variable()) shown.push_back(Variable{i});
    }
    REQUIRE(search::count(problem).value() == count({satisfied}, {CountEngine::eliminate}).value());
  }
  const auto [formula, models] = generate::near_tie(random, 400, 1);
  const CooperNetwork cooper = reductions::cooper_network(formula, {});
  CHECK(cooper.network.size() < 4 * formula.variables);
  CHECK(eliminate::probability(cooper.network, cooper.evidence(), {}, Budget()) * cooper.scale == *models);
}

TEST_CASE("a long threshold moves to one half in linear size") {
  Random random(6);
  constexpr std::uint32_t variables = 500;
  Formula formula{variables, {}};
  for (std::uint32_t i = 0; i + 2 < variables; ++i) {
    formula.clauses.add({positive(Variable{i}), Literal(Variable{i + 1}, random.coin()),
                         Literal(Variable{i + 2}, random.coin())});
  }
  const Integer models = search::count(formula).value().get_num();
  const Integer all = power_of_two(variables);
  for (const Integer& more_than : {Integer(models - 1), models, Integer(all - 1), Integer(all / 3)}) {
    const Instance source{Problem::count_above,
                          FormulaInstance{.circuit = {formula, {}}, .more_than = more_than}};
    const Reduced reduced = count_above_to_majsat(source);
    Formula target = std::get<FormulaInstance>(reduced.target.body).circuit.formula;
    REQUIRE(target.clauses.items().size() < std::size_t{20} * variables);
    const Rational padded = search::count(target).value();
    REQUIRE(padded - power_of_two(target.variables - 1) == (models - more_than) * all);
    REQUIRE(reduced.back.quantity(padded) == models);

    // A model stands for one of the formula's only where both choices fall on the formula.
    for (const unsigned choices : {0U, 1U, 2U, 3U}) {
      Formula chosen = target;
      chosen.clauses.add({Literal(Variable{variables}, (choices & 1) != 0)});
      chosen.clauses.add({Literal(Variable{target.variables - 1}, (choices & 2) != 0)});
      const auto carried = reduced.back.witness(witness_of(*find_model(chosen)));
      REQUIRE(carried.has_value() == (choices == 0));
      if (carried) REQUIRE(formula.satisfied_by(assignment_of(*carried)));
    }
  }
}
