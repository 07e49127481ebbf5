// A diagram as the content of a file, laid out by Graphviz.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/teaching/draw/diagram.hpp"

namespace bayesat::teaching {

enum class PictureFormat {
  dot,
  svg,
  png,
  pdf,
  tikz,  ///< One tikzpicture, to \input.
  tex,   ///< A document around it.
};

/// By PictureFormat; they are its extensions too.
const std::vector<std::string>& picture_format_names();

/// By the extension, or DOT for `-`. Throws InputError for any other.
PictureFormat picture_format_of(const std::string& path);

/// Past this many boxes and arrows together, `dot` takes minutes, and nobody could read the result.
inline constexpr std::size_t max_drawn_parts = 5000;

std::string render(const Diagram& diagram, PictureFormat format, const Budget& budget);

}  // namespace bayesat::teaching
