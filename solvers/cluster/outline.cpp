#include "bayesat/cluster/outline.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "bayesat/cluster/factors.hpp"
#include "bayesat/plan/hypergraph.hpp"

namespace bayesat::cluster {
namespace {

/// What a literal in no clause weighs, where a binary clause adds 1.
constexpr double least_pull = 0.25;

Outline outline_of(const CountingProblem& whole, const Cube& cube) {
  const Residual rest(restricted(whole, cube).formula);
  Outline result;
  // By literal code. Short clauses are the ones that propagate (Jeroslow and Wang's score).
  std::vector<double> pull(2 * rest.original.size(), least_pull);
  for (const Clause clause : rest.formula.clauses) {
    const double weight = std::exp2(2 - static_cast<double>(clause.size()));
    for (const Literal literal : clause) pull[literal.code()] += weight;
  }
  result.graph = plan::hypergraph_of(rest.formula);
  for (std::size_t i = 0; i < rest.original.size(); ++i) {
    const bool is_shown = !whole.shown || std::ranges::binary_search(*whole.shown, rest.original[i]);
    result.originals.push_back(index(rest.original[i]));
    result.appeal.push_back(is_shown ? pull[2 * i] * pull[2 * i + 1] : 0);
  }
  return result;
}

/// The findings, what they force through gates, and the ancestors of all that the job mentions.
struct Observed {
  std::vector<std::optional<State>> states;
  std::vector<bool> relevant;

  void observe(Vertex vertex, State state) {
    states[index(vertex)] = state;
    relevant[index(vertex)] = true;
  }

  /// A true AND, or a false OR, settles each of its Boolean inputs.
  void pass_to_parents(const Network& network, Vertex vertex) {
    if (!relevant[index(vertex)]) return;
    const Node& node = network[vertex];
    const auto* gate = std::get_if<Gate>(node.rule.get());
    const bool is_and = gate != nullptr && gate->kind == Gate::Kind::all;
    const bool settles = gate != nullptr && states[index(vertex)] == (is_and ? true_state : false_state);
    for (std::size_t i = 0; i < node.parents.size(); ++i) {
      relevant[index(node.parents[i])] = true;
      if (!settles || network[node.parents[i]].state_count() != 2) continue;
      observe(node.parents[i], is_and ? gate->inputs[i] : State{1 - index(gate->inputs[i])});
    }
  }
};

Observed observed_in(const InferenceJob& job, const Cube& cube) {
  Observed seen{std::vector<std::optional<State>>(job.network.size()), std::vector<bool>(job.network.size())};
  for (const Finding& finding : job.evidence.findings) seen.observe(finding.vertex, finding.state);
  for (const auto [vertex, state] : cube) seen.observe(Vertex{vertex}, State{state});
  for (const Finding& finding : job.query) seen.relevant[index(finding.vertex)] = true;
  for (const Likelihood& soft : job.evidence.likelihoods) seen.relevant[index(soft.vertex)] = true;
  const std::vector<Vertex> order = parents_first(job.network);
  for (const Vertex vertex : order | std::views::reverse) seen.pass_to_parents(job.network, vertex);
  return seen;
}

Outline outline_of(const InferenceJob& job, const Cube& cube) {
  const Observed seen = observed_in(job, cube);
  Outline result;
  std::vector<std::uint32_t> positions(job.network.size());
  for (std::uint32_t vertex = 0; vertex < job.network.size(); ++vertex) {
    if (!seen.relevant[vertex] || seen.states[vertex]) continue;
    positions[vertex] = static_cast<std::uint32_t>(result.originals.size());
    result.originals.push_back(vertex);
    result.graph.states.push_back(job.network.nodes[vertex].state_count());
  }
  result.appeal.resize(result.originals.size());
  std::vector<std::uint32_t> edge;
  for (const Vertex vertex : all_vertices(job.network)) {
    if (!seen.relevant[index(vertex)]) continue;
    edge.clear();
    const auto add = [&](Vertex member) {
      if (seen.states[index(member)]) return;
      const std::uint32_t position = positions[index(member)];
      edge.push_back(position);
      if (result.graph.states[position] > 1) ++result.appeal[position];
    };
    add(vertex);
    std::ranges::for_each(job.network[vertex].parents, add);
    if (!edge.empty()) result.graph.edges.add(edge);
  }
  return result;
}

}  // namespace

Outline outline(const Job& job, const Cube& cube) {
  return std::visit([&](const auto& whole) { return outline_of(whole, cube); }, job);
}

}  // namespace bayesat::cluster
