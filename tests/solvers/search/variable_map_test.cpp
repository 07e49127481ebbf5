#include <algorithm>
#include <map>
#include <set>

#include "bayesat/enumerate/models.hpp"
#include "bayesat/sat/sat.hpp"
#include "bayesat/search/simplify/simplify.hpp"
#include "bayesat/support/catch.hpp"
#include "generators.hpp"

namespace bayesat::search {
namespace {

Rational count_given(const Problem& problem, const std::vector<Literal>& cube) {
  CountingProblem plain{problem.formula, std::nullopt, std::vector<Variable>()};
  if (!problem.weights.empty()) plain.weights.emplace(problem.weights.begin(), problem.weights.end());
  for (std::uint32_t i = 0; i < problem.formula.variables; ++i) {
    if (!problem.hidden[i]) plain.shown->push_back(Variable{i});
  }
  for (const Literal literal : cube) plain.formula.clauses.add({literal});
  return enumerate::count(plain).count * problem.scale;
}

std::vector<Assignment> models_of(const Formula& formula) {
  std::vector<Assignment> models;
  Assignment assignment(formula.variables);
  for (std::uint32_t bits = 0; bits < 1U << formula.variables; ++bits) {
    for (std::uint32_t i = 0; i < formula.variables; ++i) assignment[i] = (bits >> i & 1) != 0;
    if (formula.satisfied_by(assignment)) models.push_back(assignment);
  }
  return models;
}

/// Of every model, with every choice for the free variables.
std::vector<Assignment> extensions(const Problem& simplified) {
  const auto free = std::ranges::count(simplified.map->fates(), Fate::Kind::free, &Fate::kind);
  std::vector<Assignment> all;
  for (const Assignment& model : models_of(simplified.formula)) {
    for (std::uint32_t bits = 0; bits < 1U << free; ++bits) {
      all.push_back(simplified.map->extend(
          model, [&, next = 0](Variable) mutable { return (bits >> next++ & 1) != 0; }));
    }
  }
  return all;
}

std::set<Assignment> projections(const std::vector<Assignment>& models, const Problem& input) {
  std::set<Assignment> set;
  for (Assignment model : models) {
    for (std::size_t i = 0; i < model.size(); ++i) model[i] = model[i] && !input.hidden[i];
    set.insert(model);
  }
  return set;
}

void shuffle_variables(Problem& problem, Random& random) {
  std::vector<Variable> order(problem.formula.variables);
  for (std::uint32_t i = 0; i < order.size(); ++i) order[i] = Variable{i};
  random.shuffle(order);
  problem = renumbered(problem, order);
}

/// Assumes values for the frozen variables that are kept, before and after.
void check_assumptions(const Problem& input, const Problem& simplified, const std::vector<Variable>& frozen,
                       Random& random) {
  std::vector<Literal> before;
  std::vector<Literal> after;
  for (const Variable variable : frozen) {
    const Fate& fate = simplified.map->fates()[index(variable)];
    REQUIRE((fate.kind != Fate::Kind::defined && fate.kind != Fate::Kind::forgotten));
    REQUIRE((fate.kind != Fate::Kind::equal || simplified.map->was_frozen(fate.literal.variable())));
    if (fate.kind != Fate::Kind::kept || random.coin()) continue;
    REQUIRE(simplified.map->original(fate.literal.variable()) == variable);
    before.emplace_back(variable, random.coin());
    after.emplace_back(fate.literal.variable(), before.back().is_positive());
  }
  REQUIRE(count_given(simplified, after) == count_given(input, before));
}

TEST_CASE("the models of a simplified problem extend to exactly those of its input", "[fuzz]") {
  std::map<Fate::Kind, int> fates;
  for (std::uint64_t seed = 0; seed < testing::fuzz_seeds(1000); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const CountingProblem given =
        testing::random_problem(random, testing::structured_formula(random, random.between(3, 9), 5));
    const Problem input = scale_to_integers(Input(given)).problem;
    std::vector<Variable> frozen;
    const std::uint32_t share = random.below(4);
    for (std::uint32_t i = 0; i < input.formula.variables; ++i) {
      if (random.below(4U) < share) frozen.push_back(Variable{i});
    }
    Problem simplified = input;
    simplified.map.emplace(input.formula.variables, frozen);
    tidy(simplified, Budget());
    shuffle_variables(simplified, random);
    Statistics statistics;
    simplify(simplified, testing::random_options(random), 1U << random.between(6, 20), statistics, Budget());
    if (!simplified.map) {
      REQUIRE(count_given(input, {}) == 0);
      continue;
    }
    const std::vector<Assignment> extended = extensions(simplified);
    const std::vector<Assignment> models = models_of(input.formula);
    REQUIRE(std::ranges::all_of(extended,
                                [&](const Assignment& model) { return input.formula.satisfied_by(model); }));
    REQUIRE((projections(extended, input) == projections(models, input)));
    if (!given.shown) REQUIRE(extended.size() == models.size());
    check_assumptions(input, simplified, frozen, random);
    for (const Fate& fate : simplified.map->fates()) ++fates[fate.kind];
  }
  CHECK(fates.size() == 6);
  for (const auto& [kind, times] : fates) CHECK(times >= 20);
}

TEST_CASE("the map leads back through the variables that wide clauses add", "[fuzz]") {
  int grown = 0;
  for (std::uint64_t seed = 0; seed < testing::fuzz_seeds(40); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Formula input = testing::wide_formula(random);
    Problem problem = scale_to_integers(Input(input)).problem;
    problem.map.emplace(input.variables);
    tidy(problem, Budget());
    problem = with_nested_clauses_chained(problem).value_or(problem);
    tidy(problem, Budget());
    split_wide_clauses(problem);
    shuffle_variables(problem, random);
    Statistics statistics;
    simplify(problem, {}, 100'000, statistics, Budget());
    const std::optional<Assignment> model = problem.map ? sat::solve(problem.formula) : std::nullopt;
    REQUIRE(model.has_value() == sat::solve(input).has_value());
    if (!model) continue;
    Assignment extended = problem.map->extend(*model, [&](Variable) { return random.coin(); });
    grown += extended.size() > input.variables ? 1 : 0;
    extended.resize(input.variables);
    REQUIRE(input.satisfied_by(extended));
  }
  CHECK(grown >= 10);
}

}  // namespace
}  // namespace bayesat::search
