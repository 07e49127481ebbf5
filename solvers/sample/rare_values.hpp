// Gives each rare value its share of the runs.
//
// A fault with a prior of 1e-6 never comes up in 400,000 runs, though a reading may make it certain. So a
// draw that has rare values takes one of them, picked uniformly, with a fixed chance, and otherwise follows
// its own distribution: a defensive mixture (Hesterberg, 1995). The run's weight makes up for it. If a run
// has k such draws the chance is 1/(k+1), so over a third of all runs stay as they were, and every rare
// value, and every pair of them, has a share that does not depend on how rare it is.
#pragma once

#include "bayesat/program/distribution.hpp"

namespace bayesat::sample {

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

}  // namespace bayesat::sample
