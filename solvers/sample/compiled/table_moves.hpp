// Moves on finite draws, from tables.
//
// A factor that reads a few finite draws is evaluated once for each of their joint values. A move on a draw
// whose factors all have tables then adds up one column of each, and evaluates nothing.
#pragma once

#include "bayesat/sample/compiled/model.hpp"

namespace bayesat::sample {

class TableMoves {
 public:
  explicit TableMoves(Model& model);

  struct Move {
    std::uint32_t draw;
    std::uint32_t size;        ///< Of its domain.
    Value first;               ///< In its domain.
    std::uint32_t begin, end;  ///< Its columns.
  };
  const std::vector<Move>& moves() const { return moves_; }
  /// Of each value in the domain, given the other draws, up to a constant.
  std::span<double> log_weights(const Move& move);

  /// Moves each draw once, and returns how many changed.
  std::size_t sweep();
  /// The entries that a sweep reads.
  std::size_t cost() const { return cost_; }

 private:
  /// Every value that a draw has under any parameters, and perhaps more.
  struct Domain {
    Value first;
    std::uint32_t size = 0;  ///< 0 if it is not known.
  };
  /// From the draws that a table is over, the first varying fastest, to its start in `logs_`.
  using Tables = std::map<FactorGraph::Places, std::size_t>;
  struct Axis {
    std::uint32_t draw;
    std::uint32_t stride;
  };
  /// A table, as one of its draws sees it. The other draws are its axes.
  struct Column {
    std::int64_t start;  ///< Where the axes' values would all be 0.
    std::uint32_t stride;
    std::uint32_t begin, end;
  };

  const Tables::value_type* tabulate(std::uint32_t factor, Tables& tables);
  Domain find_domain(Cell& draw, const FactorGraph::Places& parents);
  bool can_afford(const FactorGraph::Places& draws);
  template <class Visit>
  void for_each_row(const FactorGraph::Places& draws, Visit visit);
  void add_column(std::uint32_t draw, const FactorGraph::Places& draws, std::size_t start);
  std::uint32_t choose(const Move& move);

  Model& model_;
  std::size_t entries_left_;
  DrawValues row_;
  std::vector<Domain> domains_;
  std::vector<double> entries_;  ///< Of the factor at hand.
  std::vector<double> logs_;
  std::vector<Axis> axes_;
  std::vector<Column> columns_;
  std::vector<Move> moves_;
  std::vector<double> weights_;
  std::size_t cost_ = 0;
};

}  // namespace bayesat::sample
