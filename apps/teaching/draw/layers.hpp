// A layered layout (Sugiyama, Tagawa and Toda, 1981) for diagrams of up to some dozens of boxes. A sheet of
// exercises needs thousands of pictures, alike on every platform, which a process for each would not give.
#pragma once

#include "bayesat/teaching/draw/diagram.hpp"

namespace bayesat::teaching {

/// The arrows must form no cycle, and lead downwards if the boxes name their layers.
Layout layered_layout(const Diagram& diagram);

inline Picture lay_out(const Diagram& diagram) {
  return paint(diagram, layered_layout(diagram));
}

}  // namespace bayesat::teaching
