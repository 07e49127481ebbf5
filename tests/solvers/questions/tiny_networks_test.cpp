#include "bayesat/questions/tiny_networks.hpp"

#include "bayesat/enumerate/outcomes.hpp"
#include "bayesat/questions/infer.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_models.hpp"

namespace bayesat::questions {
namespace {

/// A random graph with plain tables. Weights of many bits take the denominator past 128 of them.
Network tabled_network(Random& random, std::uint32_t bits) {
  Network network = testing::random_network(random, 7);
  for (Node& node : network.nodes) {
    std::size_t rows = 1;
    for (const Vertex parent : node.parents) rows *= network[parent].state_count();
    Table table{node.state_count(), {}};
    for (std::size_t entry = 0; entry < rows * table.states; ++entry) {
      table.weights.push_back((random.next() >> (64 - bits)) | (entry % table.states == 0 ? 1 : 0));
    }
    node.rule = share(std::move(table));
  }
  return network;
}

TEST_CASE("tiny networks get the enumerated probability, or none") {
  Random random(1);
  int answered = 0, declined = 0;
  for (int trial = 0; trial < 600; ++trial) {
    const Network network =
        tabled_network(random, trial % 2 == 0 ? random.between(1, 4) : random.between(5, 64));
    const Findings findings = testing::random_findings(random, network, 4);
    const std::optional<Rational> found = tiny_probability(network, findings);
    ++(found ? answered : declined);
    if (found) REQUIRE(*found == enumerate::probability(network, {findings}));
  }
  CHECK(answered > 300);
  CHECK(declined > 30);
}

TEST_CASE("a query on a tiny network has the planned engine's answer") {
  Random random(2);
  for (int trial = 0; trial < 300; ++trial) {
    const Network network = trial % 2 == 0 ? tabled_network(random, 2) : testing::random_network(random, 6);
    const Question question{testing::random_findings(random, network, 2),
                            testing::random_evidence(random, network)};
    if (!question.query.empty() && enumerate::probability(network, question.evidence) == 0) {
      REQUIRE_THROWS_AS(infer(network, question), ImpossibleEvidence);
    } else {
      REQUIRE(infer(network, question, {.exact = true}).probability.lower ==
              infer(network, question, {InferEngine::eliminate, true}).probability.lower);
    }
  }
}

}  // namespace
}  // namespace bayesat::questions
