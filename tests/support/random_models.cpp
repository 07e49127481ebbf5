#include "bayesat/support/random_models.hpp"

#include <algorithm>
#include <numeric>

namespace bayesat::testing {
namespace {

Table random_table(Random& random, std::uint32_t states, std::size_t rows) {
  const bool sparse = random.coin();
  const bool huge = random.below(10) == 0;
  Table table{states, {}};
  for (std::size_t row = 0; row < rows; ++row) {
    const std::uint32_t possible = random.below(states);
    for (std::uint32_t state = 0; state < states; ++state) {
      Integer weight = state != possible && sparse && random.coin() ? 0 : random.between(1, 9);
      if (huge && random.coin()) weight *= power_of_ten(random.between(10, 30)) + 1;
      table.weights.push_back(weight);
    }
  }
  return table;
}

Rule random_rule(Random& random, std::uint32_t states, const std::vector<std::uint32_t>& parent_states) {
  std::size_t rows = 1;
  for (const std::uint32_t count : parent_states) rows *= count;
  const int kind = random.below(8);
  if (kind < 3 && states == 2 && rows > 1) {
    Gate gate{random.coin() ? Gate::Kind::any : Gate::Kind::all, {}};
    for (const std::uint32_t count : parent_states) gate.inputs.push_back(State{random.below(count)});
    return gate;
  }
  if (kind == 3) {
    Function function;
    while (function.results.size() < rows) function.results.push_back(State{random.below(states)});
    return function;
  }
  if (kind == 4) {
    NoisyMax noisy{{}, random_table(random, states, 1)};
    for (const std::uint32_t count : parent_states)
      noisy.causes.push_back(random_table(random, states, count));
    return noisy;
  }
  return random_table(random, states, rows);
}

}  // namespace

Formula random_formula(Random& random, std::uint32_t most_variables) {
  Formula formula;
  formula.variables = random.between(0, most_variables);
  const std::uint32_t widest = random.between(2, 7);
  const std::uint32_t clauses = random.between(0, formula.variables * (widest - 1));
  std::vector<Literal> clause;
  for (std::uint32_t i = 0; i < clauses; ++i) {
    clause.resize(random.below(20) == 0 ? 1 : random.between(2, widest));
    for (Literal& literal : clause) literal = Literal::from_code(random.below(2 * formula.variables));
    formula.clauses.add(clause);
  }
  if (random.below(60) == 0) formula.clauses.add(Clause{});
  return formula;
}

Network random_network(Random& random, std::uint32_t most_vertices) {
  std::vector<std::uint32_t> places(random.between(1, most_vertices));
  std::iota(places.begin(), places.end(), 0);
  random.shuffle(places);
  Network network{"random", std::vector<Node>(places.size())};
  std::vector<Vertex> earlier;
  for (const std::uint32_t place : places) {
    std::vector<std::string> states(random.below(3) == 0 ? random.between(1, 4) : 2);
    for (std::size_t i = 0; i < states.size(); ++i) states[i] = "s" + std::to_string(i);
    random.shuffle(earlier);
    std::vector<Vertex> parents = earlier;
    parents.resize(std::min<std::size_t>(earlier.size(), random.between(0, 4)));
    std::vector<std::uint32_t> parent_states(parents.size());
    std::ranges::transform(parents, parent_states.begin(),
                           [&](Vertex v) { return network[v].state_count(); });
    const SharedRule rule =
        share(random_rule(random, static_cast<std::uint32_t>(states.size()), parent_states));
    network.nodes[place] = {"V" + std::to_string(place), share(states), parents, rule};
    earlier.push_back(Vertex{place});
  }
  return network;
}

Findings random_findings(Random& random, const Network& network, std::uint32_t most) {
  Findings findings(random.between(0, most));
  for (Finding& finding : findings) {
    finding.vertex = Vertex{random.below(network.size())};
    finding.state = State{random.below(network[finding.vertex].state_count())};
  }
  return findings;
}

Evidence random_evidence(Random& random, const Network& network) {
  Evidence evidence{random_findings(random, network, 3), {}};
  while (random.below(3) == 0) {
    Likelihood likelihood{Vertex{random.below(network.size())}, {}};
    likelihood.weights.resize(network[likelihood.vertex].state_count());
    for (Rational& weight : likelihood.weights) weight = ratio(random.between(0, 7), random.between(1, 5));
    evidence.likelihoods.push_back(likelihood);
  }
  return evidence;
}

}  // namespace bayesat::testing
