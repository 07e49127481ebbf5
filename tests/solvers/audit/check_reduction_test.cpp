#include "bayesat/audit/check_reduction.hpp"

#include "bayesat/enumerate/outcomes.hpp"
#include "bayesat/formats/expression.hpp"
#include "bayesat/generate/formulas.hpp"
#include "bayesat/questions/cooper.hpp"
#include "bayesat/reductions/ancestors.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_models.hpp"

using namespace bayesat;
using namespace bayesat::audit;
using namespace bayesat::questions;
using namespace bayesat::reductions;

namespace {

ReductionCheck check(const Circuit& circuit, const CooperNetwork& cooper) {
  return check_reduction(circuit, cooper.network, cooper.evidence().findings,
                         match_roots(circuit, cooper.network));
}

std::vector<Rational> entries_of(const Network& network, Vertex vertex) {
  std::vector<Rational> entries;
  std::vector<State> given(network[vertex].parents.size());
  do {
    for (const State state : {false_state, true_state})
      entries.push_back(network.probability(vertex, state, given));
  } while (next_row(network, network[vertex], given));
  return entries;
}

/// As another tool would save it: plain tables, and other names.
void make_foreign(CooperNetwork& cooper) {
  const SharedStates states = share(std::vector<std::string>{"F", "T"});
  for (std::uint32_t i = 0; i < cooper.network.size(); ++i) {
    Node& node = cooper.network.nodes[i];
    node.rule = share(Table::from_rows(2, entries_of(cooper.network, Vertex{i})));
    node.name = i < cooper.roots ? "U_" + std::to_string(i + 1) : "n" + std::to_string(i) + "b";
    node.states = states;
  }
}

/// Changes one row of a table, or where one edge comes from.
void change_one_place(Random& random, CooperNetwork& cooper) {
  const Vertex vertex{random.below(cooper.network.size())};
  Node& node = cooper.network.nodes[index(vertex)];
  if (!node.parents.empty() && random.below(3) == 0) {
    const Vertex other{random.below(index(vertex))};
    if (std::ranges::count(node.parents, other) == 0) node.parents[random.below(node.parents.size())] = other;
    return;
  }
  std::vector<Rational> entries = entries_of(cooper.network, vertex);
  const std::size_t start = 2 * random.below(entries.size() / 2);
  entries[start] = random.coin() ? entries[start + 1] : ratio(1, 3);
  entries[start + 1] = 1 - entries[start];
  node.rule = share(Table::from_rows(2, entries));
}

Rational chance_with(const CooperNetwork& cooper, const Assignment& assignment, bool output) {
  Evidence evidence{{{cooper.output, State{output}}}, {}};
  for (std::uint32_t i = 0; i < assignment.size(); ++i)
    evidence.findings.push_back({Vertex{i}, State{assignment[i]}});
  return enumerate::probability(cooper.network, evidence);
}

bool is_right(const Circuit& circuit, const CooperNetwork& cooper) {
  for (unsigned bits = 0; bits < 1U << circuit.inputs(); ++bits) {
    Assignment assignment;
    for (std::uint32_t i = 0; i < circuit.inputs(); ++i) assignment.push_back((bits >> i & 1) != 0);
    if (chance_with(cooper, assignment, circuit.satisfied_by(assignment)) * cooper.scale != 1) return false;
  }
  return true;
}

Circuit typed(const std::string& text) {
  return read_expression({"", text});
}

CooperNetwork network_for(const Circuit& circuit, Shape shape = Shape::chain) {
  return cooper_network(circuit.formula, {.shape = shape, .vocabulary = &circuit.vocabulary}, Budget());
}

std::string diagnosis(const Circuit& circuit, const CooperNetwork& cooper) {
  std::string text;
  for (const Mistake& mistake : check(circuit, cooper).mistakes) {
    text.append(text.empty() ? "" : "\n").append(name(mistake.kind)).append(": ").append(mistake.text);
  }
  return text;
}

CooperNetwork with_rule(CooperNetwork cooper, const std::string& name, Rule rule) {
  std::ranges::find(cooper.network.nodes, name, &Node::name)->rule = share(std::move(rule));
  return cooper;
}

}  // namespace

TEST_CASE("a right network passes in every shape, and a changed one exactly when it means the same") {
  Random random(1);
  int wrong = 0;
  constexpr int rounds = 600;
  for (int round = 0; round < rounds; ++round) {
    CAPTURE(round);
    const Circuit circuit{testing::random_formula(random, 4), {}};
    CooperNetwork cooper = cooper_network(
        circuit.formula, {.shape = static_cast<Shape>(round % 3), .widest_gate = random.between(2, 4)},
        Budget());
    make_foreign(cooper);
    REQUIRE(check(circuit, cooper).agree());
    const RootMap roots = match_roots(circuit, cooper.network);
    change_one_place(random, cooper);
    const ReductionCheck result = check_reduction(circuit, cooper.network, cooper.evidence().findings, roots);
    REQUIRE(result.agree() == is_right(circuit, cooper));
    wrong += result.agree() ? 0 : 1;
    if (!result.counterexample) continue;
    REQUIRE(result.counterexample_is_model == circuit.satisfied_by(*result.counterexample));
    REQUIRE(chance_with(cooper, *result.counterexample, !result.counterexample_is_model) > 0);
  }
  CHECK(wrong > rounds / 4);
  CHECK(wrong < rounds);
}

TEST_CASE("the usual mistakes are called by their names") {
  const Circuit circuit = typed("(a | !b) & (b | c | d) & (!a | !d)");
  const CooperNetwork right = network_for(circuit);
  const auto of = [&](const char* text) { return diagnosis(circuit, network_for(typed(text))); };
  const auto changed = [&](const char* name, Rule rule) {
    return diagnosis(circuit, with_rule(right, name, std::move(rule)));
  };
  CHECK(of("(a | !b) & (b | !c | d) & (!a | !d)") ==
        "flipped literal: 'clause2' has !c in place of c in clause 2, (b | c | d)");
  CHECK(of("(a | !b) & (b | c | d)") == "missing clause: the evidence does not require clause 3, (!a | !d)");
  CHECK(of("(a | !b) & (b | c) & (!a | !d)").starts_with("missing literal: 'clause2' leaves d out"));
  CHECK(of("(a | !b | c) & (b | c | d) & (!a | !d)").starts_with("extra literal: 'clause1' adds c"));
  CHECK(of("(a | !b) & (b | c | d) & (!a | !d) & (a | c)").starts_with("extra clause: 'clause4'"));
  CHECK(of("!((a | !b) & (b | c | d) & (!a | !d))").starts_with("negated output"));
  CHECK(changed("and1", Gate{Gate::Kind::any, {true_state, true_state}}) ==
        "OR for AND: 'and1' holds when any of its inputs does, and should need them all");
  CHECK(changed("clause1", Gate{Gate::Kind::all, {true_state, false_state}})
            .starts_with("AND for OR: 'clause1'"));
  CHECK(changed("formula", Gate{Gate::Kind::all, {true_state, false_state}}).starts_with("negated clause"));
  CHECK(changed("c", Table::from_rows(2, std::vector<Rational>{2, 3})) ==
        "biased root: 'c' is true with probability 3/5, and should be with 1/2");
  CHECK(changed("clause1", Table::from_rows(2, std::vector<Rational>{0, 1, 9, 1, 0, 1, 0, 1}))
            .starts_with("random vertex: 'clause1' is true with probability 1/10 given a=false, b=true"));
}

TEST_CASE("an equivalent formula's network passes, and one with only the same count does not") {
  CHECK(check(typed("a & b | a & c"), network_for(typed("a & (b | c)"))).agree());
  CHECK(check(typed("a | b"), network_for(typed("a | !b"))).counterexample);
}

TEST_CASE("the one assignment of 2^200 on which a network is wrong is found") {
  const Integer models = power_of_two(200) / 3;
  const auto with = [](const Integer& count) {
    Random random(7);
    return Circuit{generate::exact_count(random, 200, count).formula, {}};
  };
  const Circuit circuit = with(models);
  for (const int surplus : {-1, 1}) {
    const Circuit other = with(models + surplus);
    const ReductionCheck result =
        check(circuit, network_for(other, GENERATE(Shape::ordered, Shape::balanced)));
    REQUIRE(result.counterexample);
    CHECK(circuit.satisfied_by(*result.counterexample) != other.satisfied_by(*result.counterexample));
  }
}

TEST_CASE("roots are matched by name, number or hint, and never by guess") {
  const Circuit circuit{typed("x1 | !x2").formula, {}};
  const auto matched = [&](const std::vector<std::string>& names, const std::vector<std::string>& states,
                           const RootHints& hints = {}) {
    Network network;
    for (const std::string& name : names) {
      network.add({name, share(states), {}, share(Table::from_rows(2, std::vector<Rational>{1, 1}))});
    }
    return *match_roots(circuit, network, hints)[0];
  };
  CHECK(matched({"X2", "X1"}, {"yes", "no"}) == Finding{Vertex{1}, State{0}});
  CHECK(matched({"x0", "x1"}, {"0", "1"}) == Finding{Vertex{0}, State{1}});
  CHECK(matched({"x2", "rain"}, {"hi", "lo"}, {{{Variable{0}, Vertex{1}}}, "hi"}) ==
        Finding{Vertex{1}, State{0}});
  CHECK_THROWS_AS(matched({"rain", "sun"}, {"T", "F"}), InputError);
  CHECK_THROWS_AS(matched({"x1", "x2"}, {"hi", "lo"}), InputError);
}
