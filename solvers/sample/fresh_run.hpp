// Independent runs. Nothing needs to be undone or kept, so a run is a plain walk over what it demands.
#pragma once

#include "bayesat/sample/cells.hpp"
#include "bayesat/sample/rare_values.hpp"

namespace bayesat::sample {

class FreshRun {
 public:
  FreshRun(program::Graph& graph, Random& random) : cells_(graph), random_(random) {}

  /// Makes a run and returns its log weight. Trace::restart() with the same random state makes the same run.
  double make();

  /// Looks for a run of positive weight with more patience: where a line's condition fails, it makes that
  /// line's new draws again. Returns the draws' values as Trace::script() would, or nothing. The run is no
  /// sample of anything, but a chain can start there when many tests must hold at once.
  std::optional<std::vector<Value>> search();

  /// Makes a run, and returns its draws' values likewise.
  std::optional<std::vector<Value>> script();

  /// If set, it makes the draws. Its ratio is no part of a run's weight.
  RareValueProposal* proposal = nullptr;

  // Of the latest run, if its weight is positive.
  std::int64_t densities() const { return densities_; }
  void flatten_result(std::vector<Value>& flat) const { cells_.flatten(*result_, flat); }

  /// Opens a run, to ask for parts of it. A cell with a place takes its value from `given`, if that is given.
  void begin(const DrawValues* given) {
    ++run_;
    given_ = given;
    densities_ = 0;
    cells_.graph().start_run();
  }
  Value value(Cell& cell) {
    demand(cell);
    return cell.now.value;
  }
  /// The log factor of an effect, or of a given draw's value.
  double weigh(Cell& cell);
  const program::Distribution& distribution(Cell& draw) {
    return draw.has_fixed_distribution ? draw.distribution : evaluate_distribution(draw);
  }
  void evaluate_result() {
    demand(result_ != nullptr ? *result_ : *(result_ = &cells_.of(cells_.graph().result())));
  }

  Cells& cells() { return cells_; }

 private:
  bool demand(Cell& cell) {
    if (cell.is_fixed || cell.visit == run_) return true;
    if (cell.place == Cell::absent || given_ == nullptr) return evaluate(cell);
    cell.now.value = given_->values[cell.place];
    return true;
  }
  bool evaluate(Cell& cell);
  bool insist(Cell& effect);
  const program::Distribution& evaluate_distribution(Cell& draw);

  Cells cells_;
  Random& random_;
  const DrawValues* given_ = nullptr;
  Cell* result_ = nullptr;
  bool is_searching_ = false;
  bool is_recording_ = false;
  std::vector<Cell*> evaluated_;  ///< If recorded. A draw comes after its parameters, as in a script.
  std::uint64_t run_ = 0;
  double log_weight_ = 0;
  std::int64_t densities_ = 0;
};

}  // namespace bayesat::sample
