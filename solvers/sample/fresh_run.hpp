// Independent runs. Nothing needs to be undone or kept, so a run is a plain walk over what it demands.
#pragma once

#include "bayesat/program/distribution.hpp"
#include "bayesat/sample/cells.hpp"

namespace bayesat::sample {

// Gives each rare value its share of the runs.
//
// A fault with a prior of 1e-6 never comes up in 400,000 runs, though a reading may make it certain. So a
// draw that has rare values takes one of them, picked uniformly, with a fixed chance, and otherwise follows
// its own distribution: a defensive mixture (Hesterberg, 1995). The run's weight makes up for it. If a run
// has k such draws the chance is 1/(k+1), so over a third of all runs stay as they were, and every rare
// value, and every pair of them, has a share that does not depend on how rare it is.

class RareValueProposal {
 public:
  /// With the number of draws that have rare values in a typical run.
  explicit RareValueProposal(std::size_t usual_draws) : usual_draws_(usual_draws) {}

  /// What has happened in the latest run.
  struct Run {
    double log_ratio = 0;            ///< Of its probability in the program, over its probability here.
    std::size_t draws = 0;           ///< That had rare values.
    bool has_unlisted_draw = false;  ///< One that has infinitely many values.
  } run;
  /// The least chance that any rare value was given, over all runs.
  double least_chance = 1;

  program::Value draw(const program::Distribution& prior, Random& random) {
    run.has_unlisted_draw |= !is_finite(prior.family());
    if (prior.rare_count() == 0) return prior.draw(random);
    const program::Value value = random.unit() < next_chance()
                                     ? prior.rare_value(random.below(prior.rare_count()))
                                     : prior.draw(random);
    weigh(prior, value);
    return value;
  }

  /// Counts a value that was drawn, or that might have been.
  void weigh(const program::Distribution& prior, program::Value value) {
    if (prior.rare_count() == 0) return;
    const double chance = next_chance();
    const double each = chance / static_cast<double>(prior.rare_count());
    const double log_mass = prior.score(value);
    run.log_ratio += prior.is_rare(value) ? log_mass - std::log(each + (1 - chance) * std::exp(log_mass))
                                          : -std::log1p(-chance);
    least_chance = std::min(least_chance, each);
    ++run.draws;
  }

 private:
  double next_chance() const { return 1 / static_cast<double>(std::max(usual_draws_, run.draws + 1) + 1); }

  std::size_t usual_draws_;
};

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
