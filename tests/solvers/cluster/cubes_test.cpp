#include "bayesat/cluster/cubes.hpp"

#include <array>

#include "bayesat/cluster/factors.hpp"
#include "bayesat/enumerate/models.hpp"
#include "bayesat/enumerate/outcomes.hpp"
#include "bayesat/questions/count.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_models.hpp"

namespace bayesat::cluster {
namespace {

/// Splits some cubes again, and solves each on a copy that has travelled as text.
Sums sums_by_cubes(Random& random, const Job& job, std::size_t& splits) {
  const Job copy = job_from_text(job_text(job));
  CHECK(job_text(copy) == job_text(job));
  std::vector<Cube> cubes;
  for (const Cube& cube : split(job, {}, {random.between(2, 5)})) {
    for (const Cube& part : split(copy, cube, {random.between(1, 3), 1})) cubes.push_back(part);
  }
  random.shuffle(cubes);
  splits += cubes.size() > 1 ? 1 : 0;
  std::vector<Sums> sums;
  sums.reserve(cubes.size());
  for (const Cube& cube : cubes) sums.push_back(solve_cube(copy, cube));
  return join(job, cubes, sums);
}

CountingProblem problem_to_split(Random& random) {
  CountingProblem problem{testing::random_formula(random, 10)};
  if (random.coin()) {
    problem.weights.emplace(2 * problem.formula.variables);
    for (Rational& weight : *problem.weights) weight = ratio(Integer(random.between(0, 6)) - 2, 3);
  }
  if (random.coin()) {
    problem.shown.emplace();
    for (std::uint32_t variable = 0; variable < problem.formula.variables; ++variable) {
      if (random.coin()) problem.shown->push_back(Variable{variable});
    }
  }
  return problem;
}

TEST_CASE("the cubes of a count add up to it") {
  std::size_t splits = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const CountingProblem problem = problem_to_split(random);
    const Sums sums = sums_by_cubes(random, problem, splits);
    const enumerate::ModelCount expected = enumerate::count(problem);
    CHECK(sums.value == expected.count);
    CHECK((sums.support > 0) == expected.satisfiable);
  }
  CHECK(splits > 100);
}

TEST_CASE("the cubes of an inference add up to it") {
  std::size_t splits = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    InferenceJob job{testing::random_network(random, 7)};
    job.query = testing::random_findings(random, job.network, 2);
    job.evidence = testing::random_evidence(random, job.network);
    const Sums sums = sums_by_cubes(random, job, splits);
    CHECK(sums.support == enumerate::probability(job.network, job.evidence));
    job.evidence.findings.insert(job.evidence.findings.end(), job.query.begin(), job.query.end());
    CHECK(sums.value == enumerate::probability(job.network, job.evidence));
  }
  CHECK(splits > 50);
}

TEST_CASE("a split starts at the variable that all the work depends on") {
  // Two cliques meet in variable 4, and variable 9 has the most clauses, but only in a tail.
  Formula formula{30};
  const auto link = [&](std::uint32_t a, std::uint32_t b) {
    formula.clauses.add({positive(Variable{a}), positive(Variable{b})});
  };
  for (std::uint32_t a = 0; a < 9; ++a) {
    for (std::uint32_t b = a + 1; b < (a < 4 ? 5U : 9U); ++b) link(a, b);
  }
  for (std::uint32_t leaf = 10; leaf < 20; ++leaf) link(9, leaf);
  CHECK(split(CountingProblem{formula}, {}, {2}).front().front().variable == 4);
}

/// Three chains of 30 variables and a small one, interleaved, and joined only through forced variables.
CountingProblem loosely_joined(Random& random) {
  constexpr std::uint32_t chains = 3, chained = 90;
  CountingProblem problem{{chained + 6}};
  auto& clauses = problem.formula.clauses;
  const auto any = [&](std::uint32_t variable) { return Literal(Variable{variable}, random.coin()); };
  const Literal forced = any(chained), implied = any(chained + 1);
  clauses.add({forced});
  clauses.add({~forced, implied});
  clauses.add({implied, any(0), any(1), any(2)});
  clauses.add({any(chained + 2), any(chained + 3), ~implied});
  for (std::uint32_t i = 0; i + 2 * chains < chained; ++i)
    clauses.add({any(i), any(i + chains), any(i + 2 * chains), ~forced});
  return problem;
}

TEST_CASE("independent components are counted apart, and multiplied") {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    CountingProblem problem = loosely_joined(random);
    const std::uint32_t variables = problem.formula.variables;
    if (seed % 2 == 1) problem.weights.emplace();
    for (std::uint32_t i = 0; problem.weights && i < 2 * variables; ++i)
      problem.weights->push_back(ratio(random.below(9U) == 0 ? -1 : random.between(2, 5) * 1L, 3));
    if (seed % 4 > 1) problem.shown.emplace();
    for (std::uint32_t i = 0; problem.shown && i < variables; ++i) {
      if (random.coin()) problem.shown->push_back(Variable{i});
    }
    for (std::uint32_t signs = 0; seed % 5 == 0 && signs < 4; ++signs)
      problem.formula.clauses.add({Literal(Variable{1}, signs < 2), Literal(Variable{4}, signs % 2 == 0)});

    for (const Cube& cube : split(problem, {}, {2})) REQUIRE(cube[0].variable == variables);
    std::size_t splits = 0;
    const Sums sums = sums_by_cubes(random, problem, splits);
    const questions::CountAnswer whole = questions::count(problem);
    CHECK(sums.value == whole.value());
    CHECK((sums.support > 0) == *whole.satisfiable);
  }
}

TEST_CASE("factors are numbered as checkpoints hold them") {
  // Factor 1 is the clause over the odd variables; the last clause is too small to be a factor.
  Formula formula{52};
  std::array<std::vector<Literal>, 2> wide;
  for (std::uint32_t i = 0; i < 49; ++i) wide[i % 2].push_back(positive(Variable{i}));
  formula.clauses.add(wide[1]);
  formula.clauses.add(wide[0]);
  formula.clauses.add({positive(Variable{49}), positive(Variable{50})});
  const Job job = CountingProblem{formula};
  const Cube first{{52, 0}}, second{{52, 1}};
  CHECK(solve_cube(job, first).value == (power_of_two(25) - 1) * 3 * 2);
  CHECK(solve_cube(job, second).value == power_of_two(24) - 1);
  CHECK_NOTHROW(check_partition(job, {second, first}));
  CHECK_THROWS_AS(check_partition(job, {first}), InputError);
  CHECK_THROWS_AS(check_cube(job, {{52, 2}}), InputError);
  CHECK_THROWS_AS(check_cube(job, {{0, 0}, {52, 0}}), InputError);
}

/// A clause over `size` variables from `first` on.
void add_wide_clause(Formula& formula, std::uint32_t first, std::uint32_t size) {
  std::vector<Literal> literals;
  for (std::uint32_t i = first; i < first + size; ++i) literals.push_back(positive(Variable{i}));
  formula.clauses.add(literals);
}

TEST_CASE("factors follow from unit propagation, and from nothing stronger") {
  const Literal left = positive(Variable{0}), right = positive(Variable{24});
  const Literal spare = positive(Variable{48}), other = positive(Variable{49});
  const auto factors_with = [](const std::vector<std::vector<Literal>>& clauses) {
    Formula formula{50};
    add_wide_clause(formula, 0, 24);
    add_wide_clause(formula, 24, 24);
    for (const auto& clause : clauses) formula.clauses.add(clause);
    const Job job = CountingProblem{formula};
    return Factors(job).size();
  };
  CHECK(factors_with({}) == 2);
  CHECK(factors_with({{left, right, spare, ~spare}}) == 2);
  CHECK(factors_with({{left, right, spare}, {other, other}, {~other, spare}}) == 2);
  CHECK(factors_with({{~left}}) == 1);  // 23 variables are left.
  CHECK(factors_with({{spare}, {~spare}}) == 1);
  // A pure literal, a failed literal, a subsumed clause and an equivalence each go unnoticed.
  CHECK(factors_with({{left, right, spare}}) == 1);
  CHECK(factors_with({{left, right, spare}, {spare, other}, {spare, ~other}}) == 1);
  CHECK(factors_with({{left, right, spare}, {left, spare}}) == 1);
  CHECK(factors_with({{left, ~positive(Variable{1})}, {~left, positive(Variable{1})}}) == 2);
}

TEST_CASE("the 257th component goes to factor 0, and the 258th to factor 1") {
  constexpr std::uint32_t components = 258, size = 24;
  Formula formula{components * size};
  for (std::uint32_t i = components; i-- > 0;) add_wide_clause(formula, i * size, size);
  const Job job = CountingProblem{formula};
  const Integer each = power_of_two(size) - 1;
  CHECK(Factors(job).size() == 256);
  CHECK(solve_cube(job, {{formula.variables, 0}}).value == each * each);
  CHECK(solve_cube(job, {{formula.variables, 1}, {257 * size, 1}}).value == each * power_of_two(size - 1));
  CHECK(solve_cube(job, {{formula.variables, 2}}).value == each);
}

TEST_CASE("a grid is split no further than is needed") {
  Formula grid{144};
  for (std::uint32_t i = 12; i < grid.variables; ++i) {
    const Variable beside{i % 12 > 0 ? i - 1 : i + 1};
    grid.clauses.add({positive(Variable{i}), positive(Variable{i - 12}), negative(beside)});
  }
  CHECK(split(CountingProblem{grid}, {}, {32, 2}).size() < 8);
  CHECK(split(CountingProblem{grid}, {}, {32}).size() >= 32);
}

TEST_CASE("only a partition is joined") {
  const Job job = CountingProblem{Formula{3}, std::nullopt, std::vector{Variable{0}, Variable{1}}};
  const Cube left{{0, 0}};
  const Cube right{{0, 1}};
  const Cube right_left{{0, 1}, {1, 0}};
  const Cube right_right{{0, 1}, {1, 1}};
  CHECK_NOTHROW(check_partition(job, {Cube{}}));
  CHECK_NOTHROW(check_partition(job, {right_right, left, right_left}));
  const std::vector<std::vector<Cube>> wrong{{},
                                             {left},
                                             {right},
                                             {left, right_left},
                                             {left, right_right},
                                             {left, left, right},
                                             {Cube{}, Cube{}},
                                             {Cube{}, left, right},
                                             {left, right, right_left, right_right},
                                             {left, Cube{{1, 1}}},
                                             {left, right, Cube{{0, 2}}},
                                             {Cube{{2, 0}}, Cube{{2, 1}}},
                                             {Cube{{3, 0}}, Cube{{3, 1}}}};
  for (const std::vector<Cube>& cubes : wrong) {
    CHECK_THROWS_AS(join(job, cubes, std::vector<Sums>(cubes.size())), InputError);
  }
}

TEST_CASE("a job's text stays as checkpoints hold it") {
  CountingProblem problem{Formula{2}, std::vector<Rational>{ratio(1, 3), -1, 1, 1}, std::vector{Variable{1}}};
  problem.formula.clauses.add({positive(Variable{0}), negative(Variable{1})});
  CHECK(job_text(problem) == "bayesat-job 1 0 2 1 2 0 3 1 4 1/3 -1 1 1 1 1 1 ");

  InferenceJob job;
  const Table coin = Table::from_rows(2, std::vector<Rational>{1, 2});
  const Vertex root = job.network.add({"a", boolean_states(), {}, share(coin)});
  job.network.add({"b", boolean_states(), {root}, share(Gate{Gate::Kind::all, {true_state}})});
  job.network.add({"c", boolean_states(), {root}, share(Function{{true_state, false_state}})});
  job.network.add({"d", boolean_states(), {}, share(NoisyMax{{}, coin})});
  job.query = {{root, true_state}};
  job.evidence = {{{Vertex{2}, false_state}}, {{Vertex{3}, {ratio(1, 2), 3}}}};
  CHECK(
      job_text(job) ==
      "bayesat-job 1 1 4 2 0 0 2 2 1 2 2 1 0 1 1 1 1 2 1 0 2 2 1 0 2 0 3 0 2 2 1 2 1 0 1 1 2 0 1 3 2 1/2 3 ");
  CHECK_THROWS_AS(job_from_text("bayesat-job 2 0 0 0 0 0 "), InputError);
  CHECK_THROWS_AS(job_from_text("bayesat-job 1 0 2 1 "), InputError);
}

}  // namespace
}  // namespace bayesat::cluster
