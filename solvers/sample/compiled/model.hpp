// What the three kinds of compiled move share.
#pragma once

#include "bayesat/sample/compiled/skeleton.hpp"
#include "bayesat/sample/fresh_run.hpp"
#include "bayesat/sample/options.hpp"

namespace bayesat::sample {

struct Model {
  Skeleton skeleton;
  FreshRun& run;  ///< Evaluates whatever has no quicker form.
  Random& random;
  Sampler sampler;
  /// Of the skeleton's draws.
  DrawValues state;
  /// The draws that one kind of move has claimed.
  std::vector<bool> is_claimed;
  std::uint32_t held = Cell::absent;  ///< A discrete draw that no move may change.

  std::uint32_t size() const { return static_cast<std::uint32_t>(skeleton.draws().size()); }
  Cell& draw_cell(std::uint32_t draw) const { return run.cells().of(*skeleton.draws()[draw].site); }
  Cell& factor_cell(std::uint32_t factor) const { return run.cells().of(*skeleton.factors()[factor].site); }
};

}  // namespace bayesat::sample
