// Graphviz's `dot`, which lays out large diagrams and renders PNG and PDF. It runs without a shell, reads the
// diagram on its standard input, and is ended when the budget runs out.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/teaching/draw/diagram.hpp"

namespace bayesat::teaching {

/// What `dot -TFORMAT` makes of a text. Throws InputError if `dot` is missing or fails.
std::string run_dot(const std::string& source, const std::string& format, const Budget& budget);

/// No two arrows may have the same tail and head.
Layout graphviz_layout(const Diagram& diagram, const Budget& budget);

}  // namespace bayesat::teaching
