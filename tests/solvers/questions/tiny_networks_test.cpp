#include "bayesat/questions/tiny_networks.hpp"

#include "bayesat/enumerate/outcomes.hpp"
#include "bayesat/questions/infer.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_models.hpp"

namespace bayesat::questions {
namespace {

/// A random graph with plain tables. Weights of many bits make long numbers, and at last rows whose sum is no
/// word.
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
    Findings both = testing::random_findings(random, network, 3);
    const std::optional<TinySums> found = tiny_sums(network, both, findings);
    ++(found ? answered : declined);
    if (!found) continue;
    both.insert(both.end(), findings.begin(), findings.end());
    REQUIRE(ratio(found->evidence, found->denominator) == enumerate::probability(network, {findings}));
    REQUIRE(ratio(found->joint, found->denominator) == enumerate::probability(network, {both}));
  }
  CHECK(answered > 300);
  CHECK(declined > 10);
}

TEST_CASE("a question is tiny up to 64 ancestors, however large the network") {
  Network chain;
  const SharedRule step = share(Table::from_rows(2, std::vector<Rational>{1, 2, 999'983, 7}));
  chain.add({"V0", boolean_states(), {}, share(Table::from_rows(2, std::vector<Rational>{1, 1}))});
  for (std::uint32_t i = 1; i < 100; ++i)
    chain.add({"V" + std::to_string(i), boolean_states(), {Vertex{i - 1}}, step});
  const Question question{{{Vertex{5}, true_state}}, {{{Vertex{63}, true_state}}}};
  const TinySums sums = tiny_sums(chain, question.query, question.evidence.findings).value();
  CHECK(ratio(sums.joint, sums.evidence) ==
        infer(chain, question, {InferEngine::eliminate, true}).probability.lower);
  CHECK_FALSE(tiny_sums(chain, question.query, {{Vertex{64}, true_state}}));
}

TEST_CASE("a query on a tiny network has the planned engine's answer") {
  Random random(2);
  for (int trial = 0; trial < 600; ++trial) {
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
