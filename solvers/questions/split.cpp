// Pieces share no cache, so each repeats whatever work does not depend on the variables that it fixes. The
// variable to split on therefore lies in the bags that hold most of the work of a tree decomposition, as in
// the slicing of tensor networks. Of those that do about equally well, it is the one that propagates most.
#include <algorithm>
#include <cmath>

#include "bayesat/questions/outline.hpp"

namespace bayesat::questions {
namespace {

/// A variable competes on appeal if its bags hold this much of the work that the best one's do.
constexpr double near_best_share = 0.7;
/// Widths overstate how much pieces differ, so a piece's size goes mostly by the share that it fixes.
constexpr double trust_in_width = 0.25;
/// Pieces that propagation settles cost nothing, and count as this fraction of a part.
constexpr std::size_t settled_per_part = 4;

struct Leaf {
  Piece piece;
  double log2_share = 0;  ///< Of the assignments.
  double log2_work = 0;
  std::uint32_t variable = 0;  ///< The one to split on.
  std::uint32_t values = 0;    ///< Its number of values; 0 if there is none.

  std::pair<bool, double> size() const {
    return {values > 0, trust_in_width * log2_work + (1 - trust_in_width) * log2_share};
  }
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

Leaf examine(const Job& job, Piece piece, double log2_share, const Budget& budget) {
  const Outline rest = outline(job, piece);
  Leaf leaf{std::move(piece), log2_share};
  if (rest.originals.empty()) return leaf;
  const plan::Order order = plan::find_order(rest.graph, {.seconds = 0.005}, budget);
  leaf.log2_work = order.log2_work;
  const std::vector<double> shares = work_shares(rest.graph, order);
  double best_share = 0;
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (rest.appeal[i] > 0) best_share = std::max(best_share, shares[i]);
  }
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

std::vector<Piece> split(const Job& job, const Piece& piece, std::size_t parts, const Budget& budget) {
  check_piece(job, piece);
  std::vector<Leaf> leaves{examine(job, piece, 0, budget)};
  std::size_t open = leaves.front().values > 0 ? 1 : 0;
  while (open > 0 && open + (leaves.size() - open) / settled_per_part < parts) {
    budget.check();
    std::ranges::pop_heap(leaves, {}, &Leaf::size);
    const Leaf largest = std::move(leaves.back());
    leaves.pop_back();
    --open;
    for (std::uint32_t value = 0; value < largest.values; ++value) {
      Piece child = largest.piece;
      child.push_back({largest.variable, value});
      leaves.push_back(
          examine(job, std::move(child), largest.log2_share - std::log2(largest.values), budget));
      if (leaves.back().values > 0) ++open;
      std::ranges::push_heap(leaves, {}, &Leaf::size);
    }
  }
  std::ranges::stable_sort(leaves, std::greater(), &Leaf::size);
  std::vector<Piece> pieces(leaves.size());
  std::ranges::transform(leaves, pieces.begin(), &Leaf::piece);
  return pieces;
}

}  // namespace bayesat::questions
