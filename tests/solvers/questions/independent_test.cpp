#include "bayesat/questions/independent.hpp"

#include <map>

#include "bayesat/enumerate/outcomes.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_graphs.hpp"
#include "bayesat/support/random_models.hpp"

namespace bayesat::questions {
namespace {

using independence::Triple;

bool independent_by_enumeration(const Network& network, const Triple& triple) {
  using States = std::vector<State>;
  struct Sums {
    Rational total;
    std::map<States, Rational> x, y;
    std::map<std::pair<States, States>, Rational> both;
  };
  std::map<States, Sums> by_given;
  enumerate::for_each_outcome(network, {}, [&](const States& outcome, const Rational& weight) {
    const auto at = [&](const Vertices& vertices) {
      States states;
      for (const Vertex vertex : vertices) states.push_back(outcome[index(vertex)]);
      return states;
    };
    Sums& sums = by_given[at(triple.given)];
    sums.total += weight;
    sums.x[at(triple.x)] += weight;
    sums.y[at(triple.y)] += weight;
    sums.both[{at(triple.x), at(triple.y)}] += weight;
  });
  for (auto& [given, sums] : by_given) {
    for (const auto& [x, of_x] : sums.x) {
      for (const auto& [y, of_y] : sums.y) {
        if (sums.both[{x, y}] * sums.total != of_x * of_y) return false;
      }
    }
  }
  return true;
}

void check_witness(const Network& network, const Dependence& witness) {
  const auto given = [&](Findings findings, const Findings& more) -> Rational {
    findings.insert(findings.end(), more.begin(), more.end());
    findings.insert(findings.end(), witness.given.begin(), witness.given.end());
    return enumerate::probability(network, {findings, {}}) /
           enumerate::probability(network, {witness.given, {}});
  };
  REQUIRE(witness.joint == given(witness.x, witness.y));
  REQUIRE(witness.of_x == given(witness.x, {}));
  REQUIRE(witness.of_y == given(witness.y, {}));
  REQUIRE(witness.joint != witness.of_x * witness.of_y);
}

TEST_CASE("independence is what enumeration says, and d-separation implies it") {
  std::map<std::pair<bool, bool>, int> seen;
  for (std::uint64_t seed = 0; seed < 1200; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Network network = testing::random_network(random, 7);
    if (network.size() < 2) continue;
    const auto [x, given, y] = testing::random_sets(random, network.size());
    const Independence result = independent(network, {x, given, y});
    REQUIRE(result.holds() == independent_by_enumeration(network, {x, given, y}));
    if (result.witness) check_witness(network, *result.witness);
    ++seen[{result.separated, result.holds()}];
  }
  CHECK(seen.size() == 3);
  for (const auto& [kind, count] : seen) CHECK(count > 50);
}

TEST_CASE("a dependence is found at the one state of a large condition that shows it") {
  Network network;
  const SharedRule fair = share(Table::from_rows(2, std::vector<Rational>{1, 1}));
  Triple triple;
  for (int i = 0; i < 14; ++i)
    triple.given.push_back(network.add({"z" + std::to_string(i), boolean_states(), {}, fair}));
  triple.x = {network.add({"x", boolean_states(), {}, fair})};
  const Vertex all = network.add({"all", boolean_states(), all_vertices(network),
                                  share(Gate{Gate::Kind::all, std::vector(15, true_state)})});
  triple.y = {all};
  const Independence result = independent(network, triple);
  REQUIRE(result.witness);
  CHECK(result.witness->given.size() == 14);
  check_witness(network, *result.witness);

  triple.y = {network.add(
      {"deaf", boolean_states(), {all}, share(Table::from_rows(2, std::vector<Rational>{1, 2, 1, 2}))})};
  CHECK(independent(network, triple).holds());
}

}  // namespace
}  // namespace bayesat::questions
