#pragma once

#include <string>

#include "bayesat/cli/command.hpp"

namespace bayesat::cli {

/// The list of commands.
std::string overview();
std::string usage(const Command& command);
std::string help(const Command& command);

}  // namespace bayesat::cli
