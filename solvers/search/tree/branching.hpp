// Which variable to branch on. A variable scores for its clauses in the component, for its part in recent
// conflicts, and for its nearness to the root of the decomposition.
#pragma once

#include <vector>

#include "bayesat/search/sat/activity.hpp"
#include "bayesat/search/tree/instance.hpp"

namespace bayesat::search {

class Brancher {
 public:
  Brancher(const Instance& instance, const Activity& activity);

  /// The component must have a shown variable.
  Variable choose(Component component);
  std::uint64_t steps() const { return steps_; }

 private:
  Variable best_of(Component variables);

  const Instance& instance_;
  const Activity& activity_;
  std::vector<Block> blocks_;  ///< By word; zero between calls.
  std::uint64_t steps_ = 0;
};

}  // namespace bayesat::search
