#include <stdexcept>

#include "bayesat/eliminate/contract/planner.hpp"
#include "bayesat/eliminate/inference.hpp"
#include "bayesat/eliminate/working.hpp"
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

TEST_CASE("the working gives no state to a gate that was merged away") {
  Network network;
  const SharedRule coin = share(Table::from_rows(2, std::vector<Rational>{1, 2}));
  const SharedRule both = share(Gate{Gate::Kind::all, {true_state, true_state}});
  for (const char* name : {"a", "b", "c"}) network.add({name, boolean_states(), {}, coin});
  const Vertex inner = network.add({"inner", boolean_states(), {Vertex{0}, Vertex{1}}, both});
  const Vertex top = network.add({"top", boolean_states(), {inner, Vertex{2}}, both});
  const Working shown = working(network, {{{top, true_state}}, {}}, 100, Budget());
  CHECK(shown.states[index(inner)].empty());
  CHECK(shown.states[0] == std::vector{index(true_state)});
  CHECK(shown.probability == ratio(8, 27));
}

}  // namespace bayesat::eliminate
