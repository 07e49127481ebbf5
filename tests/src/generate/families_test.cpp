#include <algorithm>

#include "bayesat/enumerate/models.hpp"
#include "bayesat/enumerate/outcomes.hpp"
#include "bayesat/generate/formulas.hpp"
#include "bayesat/generate/networks.hpp"
#include "bayesat/plan/order.hpp"
#include "bayesat/support/catch.hpp"

using namespace bayesat;
using namespace bayesat::generate;

namespace {

void check_count(const GeneratedFormula& generated, const Integer& expected) {
  REQUIRE(enumerate::count(generated.formula) == expected);
  REQUIRE(generated.models.value_or(expected) == expected);
}

std::uint32_t width_of(const Network& network) {
  plan::Hypergraph graph;
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    graph.states.push_back(2);
    std::vector<std::uint32_t> family{i};
    for (const Vertex parent : network.nodes[i].parents) family.push_back(index(parent));
    graph.edges.add(family);
  }
  return plan::find_order(graph, {}, Budget()).width;
}

}  // namespace

TEST_CASE("every count and every margin can be had") {
  Random random(1);
  for (std::uint32_t variables = 0; variables <= 6; ++variables) {
    const int all = 1 << variables;
    for (int models = 0; models <= all; ++models) {
      const GeneratedFormula exact = exact_count(random, variables, models);
      check_count(exact, models);
      REQUIRE(exact.formula.clauses.size() <= std::max(variables, 1U));
      if (variables > 0) check_count(near_tie(random, variables, models - all / 2), models);
    }
    CHECK_THROWS_AS(exact_count(random, variables, all + 1), InputError);
  }
}

TEST_CASE("the classic families have their classic counts") {
  check_count(pigeonhole(3, 4), 24);
  check_count(pigeonhole(4, 3), 0);
  check_count(pigeonhole(0, 2), 1);
  check_count(pigeonhole(2, 0), 0);
  check_count(queens(1), 1);
  check_count(queens(3), 0);
  check_count(queens(4), 2);
  Random random(2);
  check_count(colouring(random, 4, 6, 4), 24);
  check_count(colouring(random, 3, 2, 3), 12);
  check_count(colouring(random, 4, 6, 3), 0);
  for (std::uint32_t equations = 2; equations <= 9; ++equations) {
    for (std::uint32_t width = 1; width <= 4; ++width) {
      check_count(parity(random, 9, equations, width, false), 1 << (9 - equations));
      check_count(parity(random, 9, equations, width, true), 0);
    }
  }
}

TEST_CASE("random clauses have distinct variables, and sizes have limits") {
  Random random(3);
  const Formula formula = random_cnf(random, 5, 100, 4).formula;
  CHECK(formula.clauses.items().size() == 400);
  for (const Clause clause : formula.clauses) {
    REQUIRE(std::ranges::adjacent_find(clause, std::greater_equal(), &Literal::variable) == clause.end());
  }
  CHECK_THROWS_AS(random_cnf(random, 3, 1, 4), InputError);
  CHECK_THROWS_AS(queens(100'000), InputError);
  CHECK_THROWS_AS(random_network(random, 100, 60, {}), InputError);
}

TEST_CASE("networks have the width and the share of zeros that were asked for") {
  Random random(4);
  for (std::uint32_t width = 0; width <= 6; ++width) {
    CHECK(width_of(random_network(random, 40, width, {}).network) == width);
  }
  CHECK(width_of(grid_network(random, 3, 9, {}).network) == 3);
  double zeros = 0;
  double entries = 0;
  for (const Node& node : grid_network(random, 10, 10, {3, ratio(2, 5)}).network.nodes) {
    const auto& table = std::get<Table>(*node.rule);
    for (std::size_t i = 0; i < table.weights.size(); ++i, ++entries)
      zeros += table.weights.is_zero(i) ? 1 : 0;
    REQUIRE(table.row_sum(table.rows() - 1) == 1000);
  }
  CHECK(std::abs(zeros / entries - 0.4) < 0.03);
}

TEST_CASE("a generated network's evidence is possible, however many zeros it has") {
  Random random(5);
  for (int round = 0; round < 30; ++round) {
    const GeneratedNetwork generated = random_network(random, 7, 2, {2, ratio(1, 2)});
    REQUIRE(enumerate::probability(generated.network, {generated.evidence, {}}) == 1);
  }
}
