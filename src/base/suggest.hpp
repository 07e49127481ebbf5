#pragma once

#include <span>
#include <string>
#include <string_view>

namespace bayesat {

/// "; did you mean 'NAME'?" for the known name nearest to a misspelt one, or nothing if none is near.
std::string suggestion(std::string_view typed, std::span<const std::string> known);

}  // namespace bayesat
