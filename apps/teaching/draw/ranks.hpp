// The first half of the layered layout: which layer each box is in, and in what order from left to right.
#pragma once

#include "bayesat/teaching/draw/diagram.hpp"

namespace bayesat::teaching {

/// Places are numbered from the boxes on; the others are where an arrow passes through a layer.
struct Ranks {
  using Places = std::vector<std::uint32_t>;

  std::vector<Places> layers;
  std::vector<Places> above;  ///< Of each place, its neighbours in the layer before.
  std::vector<Places> below;
  std::vector<Places> chains;  ///< Of each arrow, the places from its tail to its head.
};

/// With few crossings.
Ranks rank(const Diagram& diagram);

}  // namespace bayesat::teaching
