// Cubes share no cache, so each repeats whatever work does not depend on the variables that it fixes. The
// variable to split on therefore lies in the bags that hold most of the work of a tree decomposition, as in
// the slicing of tensor networks. Of those that do about equally well, it is the one that propagates most.
#include <algorithm>
#include <cmath>

#include "bayesat/cluster/cubes.hpp"
#include "bayesat/cluster/factors.hpp"
#include "bayesat/plan/hypergraph.hpp"
#include "bayesat/plan/order.hpp"
#include "bayesat/reductions/ancestors.hpp"

namespace bayesat::cluster {
namespace {

/// What propagation leaves of a cube, as far as it bears on where to split. It steers, and affects no sum.
struct Outline {
  plan::Hypergraph graph;                ///< Of the variables that are still open.
  std::vector<std::uint32_t> originals;  ///< For each, its number in the job.
  /// For each, how much fixing it is likely to simplify every branch. 0 if it must not be split on.
  std::vector<double> appeal;
};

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

/// The findings, and what they force through gates: a true AND, or a false OR, settles its Boolean inputs.
std::vector<std::optional<State>> observed_states(const Network& network, const Findings& findings) {
  std::vector<std::optional<State>> states(network.size());
  for (const auto [vertex, state] : findings) states[index(vertex)] = state;
  const std::vector<Vertex> order = parents_first(network);
  for (auto vertex = order.rbegin(); vertex != order.rend(); ++vertex) {
    const Node& node = network[*vertex];
    const auto* gate = std::get_if<Gate>(node.rule.get());
    const bool is_and = gate != nullptr && gate->kind == Gate::Kind::all;
    if (gate == nullptr || states[index(*vertex)] != (is_and ? true_state : false_state)) continue;
    for (std::size_t i = 0; i < node.parents.size(); ++i) {
      if (network[node.parents[i]].state_count() != 2) continue;
      states[index(node.parents[i])] = is_and ? gate->inputs[i] : State{1 - index(gate->inputs[i])};
    }
  }
  return states;
}

Outline outline_of(const InferenceJob& job, const Cube& cube) {
  Evidence mentioned = job.evidence;
  for (const auto [vertex, state] : cube) mentioned.findings.push_back({Vertex{vertex}, State{state}});
  const std::vector<std::optional<State>> seen = observed_states(job.network, mentioned.findings);
  mentioned.findings.insert(mentioned.findings.end(), job.query.begin(), job.query.end());
  const std::vector<std::uint32_t> uses = reductions::count_uses(job.network, mentioned);
  Outline result;
  std::vector<std::uint32_t> positions(job.network.size());
  for (std::uint32_t vertex = 0; vertex < job.network.size(); ++vertex) {
    if (uses[vertex] == 0 || seen[vertex]) continue;
    positions[vertex] = static_cast<std::uint32_t>(result.originals.size());
    result.originals.push_back(vertex);
    result.graph.states.push_back(job.network.nodes[vertex].state_count());
  }
  result.appeal.resize(result.originals.size());
  std::vector<std::uint32_t> edge;
  for (const Vertex vertex : all_vertices(job.network)) {
    if (uses[index(vertex)] == 0) continue;
    edge.clear();
    const auto add = [&](Vertex member) {
      if (seen[index(member)]) return;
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

Outline outline(const Job& job, const Cube& cube) {
  return std::visit([&](const auto& whole) { return outline_of(whole, cube); }, job);
}

/// A variable competes on appeal if its bags hold this much of the work that the best one's do.
constexpr double near_best_share = 0.7;
/// Widths overstate how much cubes differ, so a cube's size goes mostly by the share that it fixes.
constexpr double trust_in_width = 0.25;
/// Cubes that propagation settles cost nothing, and count as this fraction of a part.
constexpr std::size_t settled_per_part = 4;
/// A split is wasteful if, as in a grid, no variable's bags hold this much of the work.
constexpr double least_useful_share = 0.75;
/// Tables foretell the work only up to this size, and while they fit in memory.
constexpr double telling_log2_entries = 30;
constexpr double bytes_per_entry = 64;
/// The planning time for a cube, and for one with this many variables for each in its widest bag.
constexpr double quick_seconds = 0.005, careful_seconds = 0.04;
constexpr std::size_t sparse_variables_per_width = 5;

struct Leaf {
  Cube cube;
  double log2_share = 0;  ///< Of the assignments.
  double log2_work = 0;
  std::uint32_t variable = 0;  ///< The one to split on.
  std::uint32_t values = 0;    ///< Its number of values; 0 if there is none.
  bool is_wasteful = false;

  double weight() const { return trust_in_width * log2_work + (1 - trust_in_width) * log2_share; }
  /// The next to be split is the greatest.
  std::pair<bool, double> size() const { return {values > 0, weight()}; }
};

/// A quick order misjudges a large sparse graph, whose cubes the engines will plan far better.
plan::Order order_to_split_by(const plan::Hypergraph& graph, const Budget& budget) {
  plan::Order quick = plan::find_order(graph, {.seconds = quick_seconds}, budget);
  const bool is_sparse = graph.states.size() > sparse_variables_per_width * quick.width &&
                         quick.log2_largest < 2 * telling_log2_entries;
  return is_sparse ? plan::find_order(graph, {.seconds = careful_seconds}, budget) : std::move(quick);
}

Leaf examine(const Job& job, const Factors& factors, Cube cube, double log2_share, const Budget& budget) {
  const Outline rest = factors.is_selected_by(cube)
                           ? outline(factors[cube[0].value], {cube.begin() + 1, cube.end()})
                           : outline(job, cube);
  Leaf leaf{std::move(cube), log2_share};
  if (rest.originals.empty()) return leaf;
  const plan::Order order = order_to_split_by(rest.graph, budget);
  leaf.log2_work = order.log2_work;
  std::vector<double> shares = plan::work_shares(rest.graph, order);
  // The dense core is one bag.
  for (std::size_t i = order.separators.size(); i < shares.size(); ++i) shares[order.sequence[i]] += 1;
  double best_share = 0;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (rest.appeal[i] > 0) best_share = std::max(best_share, shares[i]);
  }
  const double log2_room = std::log2(static_cast<double>(budget.memory()) / bytes_per_entry);
  leaf.is_wasteful = order.log2_largest <= std::min(telling_log2_entries, log2_room) &&
                     best_share < least_useful_share * std::exp2(order.log2_work - order.log2_largest);
  double best_appeal = 0;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (shares[i] < near_best_share * best_share || rest.appeal[i] <= best_appeal) continue;
    best_appeal = rest.appeal[i];
    leaf.variable = rest.originals[i];
    leaf.values = rest.graph.states[i];
  }
  return leaf;
}

}  // namespace

std::vector<Cube> split(const Job& job, const Cube& cube, SplitRequest request, const Budget& budget) {
  check_cube(job, cube);
  const Factors factors(job);
  std::vector<Leaf> leaves;
  std::size_t open = 0, kept_whole = 0;
  const auto add = [&](Leaf leaf) {
    open += leaf.values > 0 ? 1 : 0;
    leaves.push_back(std::move(leaf));
    std::ranges::push_heap(leaves, {}, &Leaf::size);
  };
  const auto made = [&] {
    return open + kept_whole + (leaves.size() - open - kept_whole) / settled_per_part;
  };
  if (cube.empty() && factors.size() > 1) {
    for (std::uint32_t factor = 0; factor < factors.size(); ++factor)
      add(examine(job, factors, {{factors.selector(), factor}}, 0, budget));
  } else {
    add(examine(job, factors, cube, 0, budget));
  }
  while (open > 0 && made() < request.parts) {
    budget.check();
    const bool is_needed = made() < request.needed;
    std::ranges::pop_heap(leaves, {}, &Leaf::size);
    Leaf largest = std::move(leaves.back());
    leaves.pop_back();
    --open;
    if (largest.is_wasteful && !is_needed) {
      largest.values = 0;
      ++kept_whole;
      add(std::move(largest));
      continue;
    }
    for (std::uint32_t value = 0; value < largest.values; ++value) {
      Cube child = largest.cube;
      child.push_back({largest.variable, value});
      add(examine(job, factors, std::move(child), largest.log2_share - std::log2(largest.values), budget));
    }
  }
  std::ranges::stable_sort(leaves, std::greater(), &Leaf::weight);
  std::vector<Cube> cubes(leaves.size());
  std::ranges::transform(leaves, cubes.begin(), &Leaf::cube);
  return cubes;
}

}  // namespace bayesat::cluster
