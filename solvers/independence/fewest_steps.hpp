// The fewest facts that lead from premises to a goal, which is NP-hard, by implicit hitting sets (Haslum,
// Slaney and Thiébaux, 2012). A landmark is a set of facts without all of which the goal is out of reach.
// Every derivation meets every landmark, so the search branches on a small one, and disjoint ones bound it.
#pragma once

#include <cstdint>
#include <vector>

#include "bayesat/base/budget.hpp"

namespace bayesat::independence {

/// Facts are numbered from 0: the premises first, and then those with the smallest proofs.
struct InferenceSystem {
  struct Inference {
    std::uint32_t first;
    std::uint32_t second;  ///< The same as `first`, if it takes one fact.
    std::uint32_t result;
  };

  std::uint32_t facts = 0;
  std::uint32_t premises = 0;
  std::uint32_t goal = 0;
  std::vector<Inference> inferences;
};

struct Steps {
  std::vector<std::uint32_t> facts;  ///< In no order, without the premises.
  bool fewest = false;               ///< False if the allowance of work ran out before that was proved.
};

/// Improves on `known`, which leads to the goal.
Steps fewest_steps(const InferenceSystem& system, std::vector<std::uint32_t> known, const Budget& budget);

}  // namespace bayesat::independence
