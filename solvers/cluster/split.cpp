// Cubes share no cache, so each repeats whatever work does not depend on the variables that it fixes. The
// variable to split on therefore lies in the bags that hold most of the work of a tree decomposition, as in
// the slicing of tensor networks. Of those that do about equally well, it is the one that propagates most.
#include <algorithm>
#include <cmath>

#include "bayesat/cluster/factors.hpp"
#include "bayesat/cluster/outline.hpp"

namespace bayesat::cluster {
namespace {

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

/// For each variable, the entries of the bags that hold it, over those of the largest bag.
std::vector<double> work_shares(const plan::Hypergraph& graph, const plan::Order& order) {
  std::vector<double> shares(graph.states.size());
  for (std::size_t i = 0; i < shares.size(); ++i) {
    const std::uint32_t variable = order.sequence[i];
    if (i >= order.separators.size()) {
      shares[variable] += 1;  // The dense core is one bag.
      continue;
    }
    double log2_entries = std::log2(graph.states[variable]);
    for (const std::uint32_t other : order.separators[i]) log2_entries += std::log2(graph.states[other]);
    const double work = std::exp2(log2_entries - order.log2_largest);
    shares[variable] += work;
    for (const std::uint32_t other : order.separators[i]) shares[other] += work;
  }
  return shares;
}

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
  const std::vector<double> shares = work_shares(rest.graph, order);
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
