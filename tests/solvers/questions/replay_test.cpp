// The two halves of verify's second check, each before planted faults.
#include "bayesat/engines/certificate.hpp"
#include "bayesat/engines/gate_comparison.hpp"
#include "bayesat/enumerate/models.hpp"
#include "bayesat/questions/cooper.hpp"
#include "bayesat/questions/majsat.hpp"
#include "bayesat/questions/verify.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_models.hpp"
#include "stop_of.hpp"

namespace bayesat::questions {
namespace {

/// Its lists may be empty, and may repeat a literal or hold its negation.
Circuit untidy_circuit(Random& random) {
  Circuit circuit{{1 + random.below(7U), {}}, {}};
  const auto list = [&] {
    std::vector<Literal> literals;
    for (std::uint32_t left = random.below(12U) == 0 ? 0 : 1 + random.below(7U); left > 0; --left)
      literals.emplace_back(Variable{random.below(circuit.formula.variables)}, random.below(4U) != 0);
    return literals;
  };
  for (std::uint32_t left = random.below(4U); left > 0; --left) {
    circuit.vocabulary.gates.add(list());
    circuit.formula.add_variable();
  }
  for (std::uint32_t left = random.below(6U); left > 0; --left) circuit.formula.clauses.add(list());
  return circuit;
}

/// Changes one vertex, or the output.
void plant_fault(reductions::CooperNetwork& cooper, Random& random) {
  const std::uint32_t place = random.below(cooper.network.size());
  Node& node = cooper.network.nodes[place];
  const unsigned way = random.below(5U);
  if (way == 0) {
    cooper.output = Vertex{place};
  } else if (std::holds_alternative<Table>(*node.rule)) {
    node.rule = share(Table::from_rows(2, std::vector<Rational>{1, 2}));
  } else if (const auto* constant = std::get_if<Function>(node.rule.get())) {
    node.rule = share(Function{{constant->results[0] == true_state ? false_state : true_state}});
  } else {
    Gate gate = std::get<Gate>(*node.rule);
    const std::size_t input = random.below(gate.inputs.size());
    if (way == 1) gate.kind = gate.kind == Gate::Kind::all ? Gate::Kind::any : Gate::Kind::all;
    if (way == 2) gate.inputs[input] = gate.inputs[input] == true_state ? false_state : true_state;
    if (way == 3) node.parents[input] = Vertex{random.below(place)};
    if (way == 4) {
      gate.inputs.pop_back();
      node.parents.pop_back();
    }
    node.rule = share(std::move(gate));
  }
}

/// By the definition of each vertex, on every assignment.
bool computes_circuit(const reductions::CooperNetwork& cooper, const Circuit& circuit) {
  for (std::uint32_t bits = 0; bits < 1U << circuit.inputs(); ++bits) {
    Assignment inputs;
    std::vector<State> states;
    for (const Vertex vertex : all_vertices(cooper.network)) {
      std::vector<State> above;
      for (const Vertex parent : cooper.network[vertex].parents) above.push_back(states[index(parent)]);
      const Rational chance = cooper.network.probability(vertex, true_state, above);
      const bool is_root = index(vertex) < circuit.inputs();
      if (is_root && chance != ratio(1, 2)) return false;
      if (is_root) inputs.push_back((bits >> index(vertex) & 1) != 0);
      states.push_back((is_root ? inputs.back() : chance == 1) ? true_state : false_state);
    }
    if ((states[index(cooper.output)] == true_state) != circuit.satisfied_by(inputs)) return false;
  }
  return true;
}

}  // namespace

TEST_CASE("the comparison of gates passes Cooper's network, and no network that computes something else") {
  int caught = 0;
  for (std::uint64_t seed = 0; seed < 400; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Circuit circuit = untidy_circuit(random);
    const auto difference = [&](const reductions::CooperNetwork& cooper) {
      return engines::first_difference(circuit.formula, circuit.vocabulary.gates, cooper.network,
                                       cooper.output, Budget());
    };
    const reductions::CooperNetwork right = cooper_network(circuit.formula,
                                                           {.shape = static_cast<reductions::Shape>(seed % 3),
                                                            .widest_gate = 2 + random.below(4U),
                                                            .vocabulary = &circuit.vocabulary},
                                                           Budget());
    REQUIRE(difference(right).value_or("none") == "none");
    for (int round = 0; round < 10; ++round) {
      reductions::CooperNetwork faulty = right;
      plant_fault(faulty, random);
      if (difference(faulty)) {
        ++caught;
      } else {
        REQUIRE(computes_circuit(faulty, circuit));
      }
    }
  }
  CHECK(caught > 3000);
}

TEST_CASE("a replay confirms the count of a formula with gates") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Circuit circuit = untidy_circuit(random);
    const Verification check =
        verify(circuit.formula, {.patience = 0, .vocabulary = &circuit.vocabulary}, Budget({.threads = 1}));
    REQUIRE((check.agree() && check.checked_by == CheckedBy::replay));
    REQUIRE(check.models.lower == count_circuit(circuit, {CountEngine::enumerate}).value());
  }
}

TEST_CASE("a replay never confirms the wrong count of a search that has lost a clause") {
  int wrong = 0, refused = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Formula formula = testing::random_formula(random, 12);
    Formula lacking{formula.variables, {}};
    for (std::size_t i = 1; i < formula.clauses.size(); ++i) lacking.clauses.add(formula.clauses[i]);
    const Verification faulty = verify(lacking, {.certifies = true}, Budget({.threads = 1}));
    const Integer models = enumerate::count(formula);
    const engines::Replayed replayed = engines::replay(formula, {}, faulty.certificate, [] {});
    REQUIRE(replayed.models.value_or(models) == models);
    REQUIRE(replayed.models.has_value() == replayed.refusal.empty());
    wrong += faulty.models.lower != models ? 1 : 0;
    refused += replayed.models ? 0 : 1;
  }
  CHECK(wrong > 20);
  CHECK(refused > 20);
}

TEST_CASE("only a search that was not stopped gives a certificate") {
  Formula one{2, {}};
  one.clauses.add({positive(Variable{0}), positive(Variable{1})});
  CHECK(count({one}).certificate.empty());
  CHECK(count({one}, {.certifies = true}).certificate.starts_with("bayesat-certificate 1\ncount"));
  const Circuit circuit{one, {}};
  for (const CountEngine engine : {CountEngine::eliminate, CountEngine::enumerate}) {
    CHECK_THROWS_AS(count({one}, {engine, {}, true}), InputError);
    CHECK_THROWS_AS(majsat_circuit(circuit, 0, {engine, {}, true}), InputError);
  }
  // The trivial bounds decide this threshold, but they are no proof that a checker could read.
  const Budget stopped;
  stopped.stop(StopReason::interrupt);
  Formula path{100'000, {}};
  for (std::uint32_t i = 1; i < path.variables; ++i)
    path.clauses.add({positive(Variable{i - 1}), positive(Variable{i})});
  CHECK(stop_of([&] { majsat(path, 1, {.certifies = true}, stopped); }).reason() == StopReason::interrupt);
}

}  // namespace bayesat::questions
