// Answers a program by sampling, and says how far the answer can be trusted.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/sample/options.hpp"
#include "bayesat/sample/tally.hpp"
#include "bayesat/sample/too_large.hpp"

namespace bayesat::sample {

struct Component {
  std::string name;  ///< Its positions in the result, such as "[1][0]"; empty if it is the result.
  Statistics statistics;
};

struct Sampled {
  std::uint64_t samples = 0;
  std::uint64_t warm_up = 0;  ///< Over all chains.
  bool is_boolean = false;
  /// The booleans and numbers in the result. None if results differ in shape.
  std::vector<Component> components;
  /// The least over the components, and the greatest.
  double effective_samples = 0;
  std::optional<double> r_hat;
  /// The share of moves that led to another run, or of independent runs that had positive weight.
  double success_rate = 0;
  /// Empty if a result is inexact, or there are too many.
  std::map<program::Outcome, double> table;
  /// By chain, for a result that is one number or boolean.
  std::vector<std::vector<Point>> points;
  /// By chain, if kept. A chain's weight counts the moves for which a result stood; runs' weights sum to 1.
  std::vector<std::vector<Sample>> kept;
  /// Why the answer should not be trusted, if it should not.
  Warnings doubts;

  bool is_scalar() const { return components.size() == 1 && components[0].name.empty(); }
};

/// No run of positive weight was found in a bounded number of tries.
class NoRunFound : public InputError {
 public:
  explicit NoRunFound(const program::Program& program);
};

Sampled sample(const program::Program& program, const Options& options, const Budget& budget = Budget());

}  // namespace bayesat::sample
