// A graph from which variables are eliminated one by one. It keeps every variable's fill current by counting
// triangles as edges appear, so a step costs its new edges times a degree, not a rescan of the neighbourhood.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "bayesat/plan/order.hpp"

namespace bayesat::plan {

/// A bit matrix for small graphs, and an open-addressed table of whole pairs for large ones. Each use of that
/// table misses the processor's cache, so it is given only the edges between long lists of neighbours.
class EdgeSet {
 public:
  explicit EdgeSet(std::size_t variables);

  bool is_matrix() const { return row_words_ != 0; }
  bool contains(std::uint32_t a, std::uint32_t b) const {
    if (row_words_ != 0) return (words_[a * row_words_ + b / 64] >> (b % 64) & 1) != 0;
    return words_[slot(pair(a, b))] != 0;
  }
  void insert(std::uint32_t a, std::uint32_t b);
  /// A variable's row of the matrix; empty if there is no matrix.
  std::span<const std::uint64_t> row(std::uint32_t variable) const {
    return {&words_[variable * row_words_], row_words_};
  }

 private:
  static std::uint64_t pair(std::uint64_t a, std::uint64_t b) { return a < b ? a << 32 | b : b << 32 | a; }
  std::size_t slot(std::uint64_t key) const;

  std::size_t row_words_;
  std::vector<std::uint64_t> words_;
  std::size_t pairs_ = 0;
};

class EliminationGraph {
 public:
  enum class Fill {
    untracked,
    counted,   ///< A missing edge counts 1.
    weighted,  ///< A missing edge counts the product of its ends' state counts.
  };

  /// Edges too wide to write out as pairs are left out, and their variables are `pinned`.
  EliminationGraph(const Hypergraph& graph, Fill fill, Pacer& pacer);

  bool pinned(std::uint32_t variable) const { return variables_[variable].pinned; }
  bool eliminated(std::uint32_t variable) const { return variables_[variable].eliminated; }
  std::uint32_t degree(std::uint32_t variable) const { return variables_[variable].degree; }
  double log2_bag(std::uint32_t variable) const { return variables_[variable].log2_bag; }
  bool tracks_fill() const { return tracks_fill_; }
  /// The edges missing among a variable's neighbours.
  std::int64_t fill(std::uint32_t variable) const;
  /// The neighbours' total weight, in the units of fill().
  std::int64_t neighbour_weight(std::uint32_t variable) const { return variables_[variable].weight_sum; }
  std::size_t steps() const { return steps_; }

  /// Joins the variable's neighbours, removes it, and returns them.
  std::span<const std::uint32_t> eliminate(std::uint32_t variable);
  /// The variables whose degree or fill the last elimination changed.
  std::span<const std::uint32_t> changed() const { return changed_; }

 private:
  struct Entry {
    std::vector<std::uint32_t> neighbours;  ///< Eliminated ones are dropped when the list is next read.
    std::int64_t weight = 1, weight_sum = 0, square_sum = 0, linked = 0;
    double log2_states = 0, log2_bag = 0;
    std::uint32_t degree = 0;
    bool pinned = false, eliminated = false;
    bool indexed = false;  ///< The edge set has its edges to others that are.
  };

  std::span<const std::uint32_t> neighbours(std::uint32_t variable);
  bool joined(std::uint32_t a, std::uint32_t b) const;
  void index_if_long(std::uint32_t variable);
  void join_all(std::span<const std::uint32_t> variables);
  void join(std::uint32_t a, std::uint32_t b);
  std::int64_t close_triangles(std::uint32_t a, std::uint32_t b);
  void note_change(std::uint32_t variable);
  void forget_changes();

  std::vector<Entry> variables_;
  EdgeSet edges_;
  std::vector<std::uint32_t> changed_;
  std::vector<std::uint64_t> unchanged_bits_, present_bits_;
  bool tracks_fill_;
  std::size_t steps_ = 0;
  Pacer& pacer_;
};

}  // namespace bayesat::plan
