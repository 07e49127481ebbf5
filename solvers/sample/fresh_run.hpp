// Independent runs. Nothing needs to be undone or kept, so a run is a plain walk over what it demands.
#pragma once

#include "bayesat/sample/cells.hpp"

namespace bayesat::sample {

class FreshRun {
 public:
  explicit FreshRun(program::Graph& graph) : cells_(graph) {}

  /// Makes a run and returns its log weight. Trace::restart() with the same random state makes the same run.
  double make(Random& random);

  // Of the latest run, if its weight is positive.
  std::int64_t densities() const { return densities_; }
  void flatten_result(std::vector<Value>& flat) const { cells_.flatten(*result_, flat); }

  const Cells& cells() const { return cells_; }

 private:
  bool demand(Cell& cell) { return cell.is_fixed || cell.visit == run_ || evaluate(cell); }
  bool evaluate(Cell& cell);

  Cells cells_;
  Random* random_ = nullptr;
  Cell* result_ = nullptr;
  std::uint64_t run_ = 0;
  double log_weight_ = 0;
  std::int64_t densities_ = 0;
};

}  // namespace bayesat::sample
