// What propagation leaves of a cube, as far as it bears on where to split. It steers, and affects no sum.
#pragma once

#include "bayesat/cluster/cubes.hpp"
#include "bayesat/plan/order.hpp"

namespace bayesat::cluster {

struct Outline {
  plan::Hypergraph graph;                ///< Of the variables that are still open.
  std::vector<std::uint32_t> originals;  ///< For each, its number in the job.
  /// For each, how much fixing it is likely to simplify every branch. 0 if it must not be split on.
  std::vector<double> appeal;
};

Outline outline(const Job& job, const Cube& cube);

}  // namespace bayesat::cluster
