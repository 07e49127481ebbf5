// A move on one draw of any run, made by running the program again where the draw bears on it.
#pragma once

#include "bayesat/sample/cells.hpp"
#include "bayesat/sample/trace.hpp"

namespace bayesat::sample {

class PlainMoves {
 public:
  enum class Outcome { stayed, moved, moved_result };

  PlainMoves(Trace& trace, DensityCount& densities, Random& random, Sampler sampler)
      : trace_(trace), densities_(densities), random_(random), sampler_(sampler) {}

  /// A permanent draw has its move by turn. Any other must have been picked uniformly among the transient
  /// draws.
  Outcome move(Cell& draw, bool is_tuning);

 private:
  Outcome metropolis_move(Cell& draw, bool is_tuning);
  Outcome gibbs_move(Cell& draw);
  bool lists_values(Cell& draw, bool is_tuning) const;
  std::optional<Value> exact_draw(Cell& draw);
  double chance_of_pick(const Cell& draw) const;
  bool change(Value value);
  Outcome finish(bool is_accepted);

  Trace& trace_;
  DensityCount& densities_;
  Random& random_;
  Sampler sampler_;
};

}  // namespace bayesat::sample
