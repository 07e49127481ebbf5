// Every public call refuses a model that was built wrongly by hand.
#include <functional>

#include "bayesat/network/validate.hpp"
#include "bayesat/questions/cooper.hpp"
#include "bayesat/questions/explanation.hpp"
#include "bayesat/questions/independent.hpp"
#include "bayesat/questions/info.hpp"
#include "bayesat/questions/majsat.hpp"
#include "bayesat/questions/normalised.hpp"
#include "bayesat/questions/sat.hpp"
#include "bayesat/questions/simulate.hpp"
#include "bayesat/questions/verify.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_models.hpp"

namespace bayesat::questions {
namespace {

constexpr Vertex rain{0}, wet{1};

Table table_of(std::uint32_t states, const std::vector<Rational>& entries) {
  return Table::from_rows(states, entries);
}

Network rain_and_wet() {
  Network network;
  network.add({"rain", boolean_states(), {}, share(table_of(2, {4, 1}))});
  network.add({"wet", boolean_states(), {rain}, share(table_of(2, {9, 1, 1, 9}))});
  return network;
}

void check_refused(const std::string& cause, const std::vector<std::function<void()>>& calls) {
  for (std::size_t i = 0; i < calls.size(); ++i) {
    CAPTURE(cause, i);
    CHECK_THROWS_AS(calls[i](), InputError);
    CHECK_THROWS_WITH(calls[i](), Mentions(cause));
  }
}

void check_evidence_refused(const std::string& cause, const Network& network, const Evidence& evidence) {
  const std::vector<Findings> cases(2);
  check_refused(cause, {[&] { infer(network, {.evidence = evidence}); },
                        [&] { infer(network, {.evidence = evidence}, {InferEngine::search}); },
                        [&] { infer_cases(network, {.evidence = evidence}, cases); },
                        [&] { infer_normalised(network, {.evidence = evidence}, {}); },
                        [&] { marginals(network, evidence, {&rain, 1}); },
                        [&] { map(network, evidence, {&rain, 1}); }, [&] { mpe(network, evidence); }});
}

/// Damages the vertex `wet`, or its parent.
void check_damage_refused(const std::string& cause, const std::function<void(Node&, Node&)>& damage) {
  Network network = rain_and_wet();
  damage(network.nodes[1], network.nodes[0]);
  Random random(0);
  check_evidence_refused(cause, network, {{{wet, true_state}}});
  check_refused(cause,
                {[&] { independent(network, {{rain}, {}, {wet}}); }, [&] { sizes(network); },
                 [&] { best_plan(network); }, [&] { simulate(network, {wet, true_state}, 1, random); }});
}

void check_rule_refused(const std::string& cause, const Rule& rule) {
  check_damage_refused(cause, [&](Node& node, Node&) { node.rule = std::make_shared<const Rule>(rule); });
}

}  // namespace

TEST_CASE("a formula's literals, gates, weights and projection are checked") {
  Formula beyond{2, {}};
  beyond.clauses.add({positive(Variable{2})});
  check_refused("clause 0 uses variable 2",
                {[&] { count({beyond}); }, [&] { count_circuit({beyond}); }, [&] { majsat(beyond, 0); },
                 [&] { majsat_circuit({beyond}, 0); }, [&] { verify(beyond); }, [&] { find_model(beyond); },
                 [&] { list_models(beyond, 1, [](const Assignment&) {}); }, [&] { sizes(beyond); },
                 [&] { best_plan(beyond); }, [&] { questions::cooper_network(beyond, {}, Budget()); }});

  const Formula two{2, {}};
  Circuit circular{two};
  circular.vocabulary.gates.add({positive(Variable{1})});
  check_refused("gate 0", {[&] { count_circuit(circular); },
                           [&] { verify(two, {.vocabulary = &circular.vocabulary}); }});
  check_refused("names", {[&] { count_circuit({two, {{}, {"a"}}}); }});
  check_refused("4 weights", {[&] { count({two, std::vector<Rational>(2, 1)}); }});
  check_refused("lowest terms", {[&] { count({two, std::vector<Rational>(4, Rational(30, 100))}); },
                                 [&] { majsat(two, Rational(2, 4)); }});
  check_refused("sorted", {[&] { count({two, {}, std::vector{Variable{1}, Variable{1}}}); }});
  check_refused("no variable 2", {[&] { count({two, {}, std::vector{Variable{2}}}); }});
  check_refused("outside [0, 1]", {[&] { majsat(two, 2); }});
  check_refused("order", {[&] { questions::cooper_network(two, {.forest = {{0, 0}, {2, 2}}}, Budget()); }});
  check_refused("did you mean 'cache'",
                {[&] { count({two}, {.without = {"cach"}}); }, [&] { verify(two, {.without = {"cach"}}); },
                 [&] { infer(rain_and_wet(), {}, {.without = {"cach"}}); }});
}

TEST_CASE("a network's graph and rules are checked") {
  check_damage_refused("cycle", [](Node&, Node& parent) { parent.parents = {wet}; });
  check_damage_refused("cycle", [](Node& node, Node&) { node.parents = {wet}; });
  check_damage_refused("no vertex 2", [](Node& node, Node&) { node.parents = {Vertex{2}}; });
  check_damage_refused("twice", [](Node& node, Node&) { node.parents = {rain, rain}; });
  check_damage_refused("no states", [](Node&, Node& parent) { parent.states = nullptr; });
  check_damage_refused("no rule", [](Node&, Node& parent) { parent.rule = nullptr; });
  check_rule_refused("wrong size", table_of(2, {1, 1}));
  check_rule_refused("number of states", table_of(4, {1, 1, 1, 1}));
  check_rule_refused("number of states", Table());
  check_rule_refused("row of zeros", table_of(2, {1, 1, 0, 0}));
  check_rule_refused("one input", Gate{Gate::Kind::any, {}});
  check_rule_refused("no state of its parent", Gate{Gate::Kind::any, {State{2}}});
  check_rule_refused("one result", Function{{true_state}});
  check_rule_refused("none of its states", Function{{true_state, State{2}}});
  check_rule_refused("one cause", NoisyMax{{}, table_of(2, {1, 1})});
  check_rule_refused("wrong size", NoisyMax{{table_of(2, {1, 1})}, table_of(2, {1, 1})});
  check_refused("negative", {[] { table_of(2, {2, -1}); }});
  check_refused("fill", {[] { table_of(2, {1, 1, 1}); }, [] { table_of(0, {}); }});
}

TEST_CASE("a question is checked against its network") {
  const Network network = rain_and_wet();
  check_evidence_refused("no vertex 2", network, {{{Vertex{2}, true_state}}});
  check_evidence_refused("lacks the state", network, {{{wet, State{2}}}});
  check_evidence_refused("each state", network, {{}, {{wet, {1}}}});
  check_evidence_refused("negative", network, {{}, {{wet, {1, -1}}}});
  const std::vector<Findings> cases{{}, {{wet, State{2}}}};
  check_refused("lacks the state",
                {[&] { infer(network, {cases[1]}); }, [&] { infer_cases(network, {}, cases); }});
  const Vertex absent{2};
  check_refused("no vertex 2",
                {[&] { marginals(network, {}, {&absent, 1}); }, [&] { map(network, {}, {&absent, 1}); },
                 [&] { independent(network, {{rain}, {}, {absent}}); }});
  check_refused("rain", {[&] { independent(network, {{rain}, {rain}, {wet}}); }});
  check_refused("maximum", {[&] { infer(network, {.over = std::vector{rain}}); }});
}

TEST_CASE("a question reads no vertex that it does not depend on") {
  Network network = rain_and_wet();
  network.nodes[1].rule = share(Table());
  CHECK(infer(network, {{{rain, true_state}}}, {.exact = true}).probability.lower == ratio(1, 5));
  CHECK_THROWS_AS(validate(network), InputError);
}

TEST_CASE("sound networks pass, and a vertex may be asked about twice") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const Network network = testing::random_network(random, 10);
    CHECK_NOTHROW(validate(network, testing::random_evidence(random, network), all_vertices(network)));
  }
  const std::vector twice{wet, rain, wet};
  const auto posteriors = marginals(rain_and_wet(), {}, twice, {.exact = true});
  CHECK(posteriors[0][1].probability.lower == ratio(13, 50));
  CHECK(posteriors[2][1].probability.lower == ratio(13, 50));
  CHECK(map(rain_and_wet(), {}, twice).joint == ratio(18, 25));
}

}  // namespace bayesat::questions
