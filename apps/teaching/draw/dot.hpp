// Diagrams in Graphviz's language.
#pragma once

#include "bayesat/teaching/draw/diagram.hpp"

namespace bayesat::teaching {

/// With its labels, tables and colours, for Graphviz to render.
std::string to_dot(const Diagram& diagram);

/// With blank boxes of the size that paint() gives them, in points. Box i is the node named i.
std::string to_blank_dot(const Diagram& diagram);

}  // namespace bayesat::teaching
