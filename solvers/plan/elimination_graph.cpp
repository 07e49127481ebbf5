#include "bayesat/plan/elimination_graph.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

namespace bayesat::plan {
namespace {

constexpr std::size_t largest_matrix = 4096;
constexpr std::size_t longest_scanned = 16;

std::uint64_t bit(std::uint32_t variable) {
  return std::uint64_t{1} << (variable % 64);
}

/// The widest edges are the ones left out, until the rest have a number of pairs linear in the graph's size.
std::size_t widest_affordable_edge(const Hypergraph& graph) {
  const std::size_t affordable = 4'000'000 + 4 * graph.edges.items().size();
  for (std::size_t widest = 1024;; widest /= 2) {
    std::size_t pairs = 0;
    for (const auto edge : graph.edges) pairs += edge.size() <= widest ? edge.size() * edge.size() / 2 : 0;
    if (pairs <= affordable) return widest;
  }
}

}  // namespace

EdgeSet::EdgeSet(std::size_t variables)
    : row_words_(variables <= largest_matrix ? variables / 64 + 1 : 0),
      words_(row_words_ != 0 ? variables * row_words_ : 1024) {}

std::size_t EdgeSet::slot(std::uint64_t key) const {
  const std::size_t mask = words_.size() - 1;
  std::size_t position = ((key ^ key >> 29) * 0x9e3779b97f4a7c15 >> 32) & mask;
  while (words_[position] != 0 && words_[position] != key) position = (position + 1) & mask;
  return position;
}

void EdgeSet::insert(std::uint32_t a, std::uint32_t b) {
  if (row_words_ != 0) {
    words_[a * row_words_ + b / 64] |= bit(b);
    words_[b * row_words_ + a / 64] |= bit(a);
    return;
  }
  if (2 * ++pairs_ > words_.size()) {
    std::vector<std::uint64_t> old(2 * words_.size());
    old.swap(words_);
    for (const std::uint64_t key : old) {
      if (key != 0) words_[slot(key)] = key;
    }
  }
  words_[slot(pair(a, b))] = pair(a, b);
}

EliminationGraph::EliminationGraph(const Hypergraph& graph, Fill fill, Pacer& pacer)
    : variables_(graph.states.size()),
      edges_(graph.states.size()),
      unchanged_bits_(graph.states.size() / 64 + 1, ~std::uint64_t{0}),
      present_bits_(unchanged_bits_),
      tracks_fill_(fill != Fill::untracked),
      steps_(100 * graph.states.size()),
      pacer_(pacer) {
  for (std::size_t i = 0; i < variables_.size(); ++i) {
    Entry& entry = variables_[i];
    entry.log2_bag = entry.log2_states = graph.states[i] == 2 ? 1 : std::log2(graph.states[i]);
    if (fill == Fill::weighted) entry.weight = std::min(graph.states[i], 1000U);
    entry.indexed = variables_.size() <= largest_matrix;
    entry.neighbours.reserve(entry.indexed ? 16 : 6);
  }
  const std::size_t widest = widest_affordable_edge(graph);
  const std::size_t affordable_steps = 40'000'000 + steps_;
  for (const auto edge : graph.edges) {
    if (steps_ > affordable_steps) tracks_fill_ = false;
    if (edge.size() <= widest) {
      join_all(edge);
    } else {
      for (const std::uint32_t variable : edge) variables_[variable].pinned = true;
    }
  }
}

std::int64_t EliminationGraph::fill(std::uint32_t variable) const {
  const Entry& entry = variables_[variable];
  return (entry.weight_sum * entry.weight_sum - entry.square_sum) / 2 - entry.linked;
}

std::span<const std::uint32_t> EliminationGraph::neighbours(std::uint32_t variable) {
  Entry& entry = variables_[variable];
  if (entry.neighbours.size() != entry.degree) {
    std::erase_if(entry.neighbours, [&](std::uint32_t other) { return eliminated(other); });
  }
  return entry.neighbours;
}

inline bool EliminationGraph::joined(std::uint32_t a, std::uint32_t b) const {
  if (edges_.is_matrix() || (variables_[a].indexed && variables_[b].indexed)) return edges_.contains(a, b);
  if (variables_[a].indexed) std::swap(a, b);
  return std::ranges::find(variables_[a].neighbours, b) != variables_[a].neighbours.end();
}

void EliminationGraph::index_if_long(std::uint32_t variable) {
  Entry& entry = variables_[variable];
  if (entry.indexed || entry.neighbours.size() <= longest_scanned) return;
  entry.indexed = true;
  for (const std::uint32_t other : neighbours(variable)) {
    if (variables_[other].indexed) edges_.insert(variable, other);
  }
}

void EliminationGraph::note_change(std::uint32_t variable) {
  if ((unchanged_bits_[variable / 64] & bit(variable)) == 0) return;
  unchanged_bits_[variable / 64] ^= bit(variable);
  changed_.push_back(variable);
}

void EliminationGraph::forget_changes() {
  for (const std::uint32_t variable : changed_) unchanged_bits_[variable / 64] |= bit(variable);
  changed_.clear();
}

/// Credits a new edge to the neighbours that its ends share, and returns their weight.
std::int64_t EliminationGraph::close_triangles(std::uint32_t a, std::uint32_t b) {
  if (degree(a) > degree(b)) std::swap(a, b);
  const std::int64_t edge_weight = variables_[a].weight * variables_[b].weight;
  std::int64_t shared_weight = 0;
  const auto credit = [&](std::size_t other) {
    variables_[other].linked += edge_weight;
    shared_weight += variables_[other].weight;
  };
  const auto first = edges_.row(a), second = edges_.row(b);
  if (first.empty() || 3 * std::size_t{degree(a)} < first.size()) {
    for (const std::uint32_t other : neighbours(a)) {
      if (!joined(b, other)) continue;
      credit(other);
      note_change(other);
    }
    steps_ += 2 * std::size_t{degree(a)};
    return shared_weight;
  }
  for (std::uint32_t word = 0; word < first.size(); ++word) {
    std::uint64_t shared = first[word] & second[word] & present_bits_[word];
    for (std::uint64_t fresh = shared & unchanged_bits_[word]; fresh != 0; fresh &= fresh - 1)
      note_change(64 * word + std::countr_zero(fresh));
    for (; shared != 0; shared &= shared - 1) credit(64 * word + std::countr_zero(shared));
  }
  steps_ += first.size() + degree(a) / 2;
  return shared_weight;
}

void EliminationGraph::join(std::uint32_t a, std::uint32_t b) {
  const std::int64_t shared_weight = tracks_fill_ ? close_triangles(a, b) : 0;
  steps_ += 20;
  if (variables_[a].indexed && variables_[b].indexed) edges_.insert(a, b);
  for (const auto& [from, to] : {std::pair(a, b), std::pair(b, a)}) {
    Entry& entry = variables_[from];
    const Entry& added = variables_[to];
    entry.neighbours.push_back(to);
    entry.linked += added.weight * shared_weight;
    entry.weight_sum += added.weight;
    entry.square_sum += added.weight * added.weight;
    entry.log2_bag += added.log2_states;
    ++entry.degree;
  }
  index_if_long(a);
  index_if_long(b);
}

void EliminationGraph::join_all(std::span<const std::uint32_t> variables) {
  const std::size_t before = steps_;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      if (!joined(variables[i], variables[j])) join(variables[i], variables[j]);
    }
    steps_ += i;
  }
  pacer_.spend(steps_ - before);
}

std::span<const std::uint32_t> EliminationGraph::eliminate(std::uint32_t variable) {
  forget_changes();
  const auto around = neighbours(variable);
  if (!tracks_fill_ || fill(variable) != 0) join_all(around);
  Entry& gone = variables_[variable];
  gone.eliminated = true;
  present_bits_[variable / 64] ^= bit(variable);
  for (const std::uint32_t other : around) {
    Entry& entry = variables_[other];
    entry.linked -= gone.weight * (gone.weight_sum - entry.weight);
    entry.weight_sum -= gone.weight;
    entry.square_sum -= gone.weight * gone.weight;
    entry.log2_bag -= gone.log2_states;
    --entry.degree;
    note_change(other);
  }
  steps_ += 20 * changed_.size();
  pacer_.spend(20 + changed_.size());
  return around;
}

}  // namespace bayesat::plan
