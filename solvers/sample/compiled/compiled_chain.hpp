// A chain for a bounded program, which needs no trace.
//
// Its state is a value for every draw that may bear on a condition, whether the run demands it or not. One
// that is not demanded follows its own distribution, as the draws outside a Gibbs core do. So the factors
// never come or go, and each draw's move is compiled once. Barren draws are no part of the state: the result
// makes them afresh, lazily, each time that it is read.
#pragma once

#include "bayesat/sample/compiled/moves.hpp"
#include "bayesat/sample/proposal.hpp"

namespace bayesat::sample {

class CompiledChain {
 public:
  /// Starts at the trace's run, whose permanent draws must have been found. Null if the program does not
  /// allow it.
  static std::unique_ptr<CompiledChain> of(Trace& trace, FreshRun& run, Random& random,
                                           const Options& options);
  CompiledChain(FactorGraph factor_graph, Trace& trace, FreshRun& run, Random& random,
                const Options& options);

  struct Round {
    std::uint64_t moves;
    std::uint64_t changes;
  };
  /// Moves each draw once.
  Round advance(bool is_tuning);
  /// See Chain::force().
  double force(std::uint32_t draw, Value value);
  void flatten_result(std::vector<Value>& flat);
  std::uint64_t work() const { return work_ + weighed.work(); }

  Model model;
  TableMoves tables;
  ConjugateMoves conjugates;
  WeighedMoves weighed;

 private:
  bool fresh_move(bool is_tuning);

  std::uint64_t barren_ = 0;             ///< In the first run.
  std::uint32_t result_ = Cell::absent;  ///< If it is one of the state's draws.
  FreshRate fresh_rate_;
  double fresh_scale_ = 0;
  std::vector<Value> proposal_;
  std::uint64_t work_ = 0;
};

}  // namespace bayesat::sample
