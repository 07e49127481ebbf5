// What the three kinds of compiled move share.
#pragma once

#include "bayesat/sample/compiled/factor_graph.hpp"
#include "bayesat/sample/fresh_run.hpp"
#include "bayesat/sample/options.hpp"

namespace bayesat::sample {

struct Model {
  FactorGraph factor_graph;
  FreshRun& run;  ///< Evaluates whatever has no quicker form.
  Random& random;
  Sampler sampler;
  /// Of the factor graph's draws.
  DrawValues state;
  /// The draws that already have a move of some kind.
  std::vector<bool> has_move;
  std::uint32_t held = Cell::absent;  ///< A discrete draw that no move may change.

  std::uint32_t size() const { return static_cast<std::uint32_t>(factor_graph.draws().size()); }
  Cell& draw_cell(std::uint32_t draw) const { return run.cells().of(*factor_graph.draws()[draw].site); }
  Cell& factor_cell(std::uint32_t factor) const {
    return run.cells().of(*factor_graph.factors()[factor].site);
  }
};

}  // namespace bayesat::sample
