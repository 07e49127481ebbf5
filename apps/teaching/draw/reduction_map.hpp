#pragma once

#include "bayesat/teaching/draw/diagram.hpp"

namespace bayesat::teaching {

/// The problems, and the reductions that `reduce` composes. It has cycles, so it needs Graphviz's layout.
Diagram reduction_map();

}  // namespace bayesat::teaching
