// Pictures of a sampled result that is one number or boolean.
#pragma once

#include <string>

#include "bayesat/program/sampled.hpp"

namespace bayesat::teaching {

/// A bar of '#' for a share of the tallest.
std::string bar(double share);
std::string histogram_text(const program::Sampled& sampled);
std::string histogram_svg(const program::Sampled& sampled, std::string_view title);
std::string trace_svg(const program::Sampled& sampled, std::string_view title);

}  // namespace bayesat::teaching
