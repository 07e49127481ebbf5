#include <stdexcept>

#include "bayesat/eliminate/contract/planner.hpp"
#include "bayesat/eliminate/inference.hpp"
#include "bayesat/enumerate/outcomes.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_models.hpp"

namespace bayesat::eliminate {

TEST_CASE("only a permutation that ends as asked passes for an order") {
  using Variables = std::vector<std::uint32_t>;
  const Variables last{0, 1};
  CHECK_NOTHROW(check_order(Variables{2, 0, 1}, 3, last));
  CHECK_NOTHROW(check_order({}, 0, {}));
  for (const Variables& wrong : {Variables{0, 1}, {0, 0, 1}, {3, 0, 1}, {2, 2, 0, 1}, {2, 1, 0}})
    CHECK_THROWS_AS(check_order(wrong, 3, last), std::logic_error);
}

TEST_CASE("a small posterior is known to be cheap without an estimate, and takes one contraction") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Network network = testing::random_network(random, 6);
    Evidence evidence = testing::random_evidence(random, network);
    const Vertex asked{random.below(network.size())};
    Inference inference(network, evidence, {&asked, 1}, {}, Budget());
    REQUIRE(inference.exact_is_cheap());
    const Rational posterior = inference.exact()[0][0];
    CHECK(inference.statistics().contractions <= 1);

    const Rational given = enumerate::probability(network, evidence);
    evidence.findings.push_back({asked, State{0}});
    CHECK(posterior * given == enumerate::probability(network, evidence));
  }
}

}  // namespace bayesat::eliminate
