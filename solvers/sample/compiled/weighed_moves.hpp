// Moves on the draws that have neither tables nor a conjugate form. Each value that is tried is weighed by
// the factors that read the draw, on tapes where they can be.
#pragma once

#include "bayesat/sample/compiled/tape.hpp"

namespace bayesat::sample {

class WeighedMoves {
 public:
  /// Takes every draw that has no move yet.
  explicit WeighedMoves(Model& model, InstructionSet instructions = best_instruction_set());

  struct Move {
    Cell* cell;
    std::uint32_t draw;
    Walk walk;
    Tapes::Range tapes;
    FactorGraph::Places rest;  ///< The uses that are on no tape.
    /// A normal with a constant sd has its mean on a tape too. Its move then reads no cell, and a long series
    /// stays in the cache. For any other draw, `sd` is 0.
    Tapes::Range mean;
    double sd = 0;
  };
  const std::vector<Move>& moves() const { return moves_; }
  /// Of the uses if the draw had this value, up to a constant. NaN if a tape gives up.
  double log_likelihood(const Move& move, Value value);
  /// Of the uses with this value, over those with the current one, whose log_likelihood() is the baseline.
  double log_ratio(const Move& move, Value value, double baseline);
  /// The sum of these log factors if the draw had this value, evaluated without tapes.
  double interpret(std::span<const std::uint32_t> factors, std::uint32_t draw, Value value);

  /// Moves each draw once, and returns how many changed.
  std::size_t sweep(bool is_tuning);
  void forget_tuning();
  /// The operations so far.
  std::uint64_t work() const { return work_; }

 private:
  static std::size_t cost(const Move& move) { return 8 + move.tapes.cost + 16 * move.rest.size(); }
  void tape_mean(Move& move);
  Value next_value(Move& move, bool is_tuning);
  Value choose(const Move& move, const program::Distribution& prior);
  Value settle(Move& move, Walk::Proposal proposal, double own_ratio, bool is_tuning);

  Model& model_;
  Tapes tapes_;
  std::vector<Move> moves_;
  std::vector<double> logs_;
  std::uint64_t work_ = 0;
};

}  // namespace bayesat::sample
