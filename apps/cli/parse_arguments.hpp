// A command line's words as a command's arguments. Boost.Program_options enters the project here.
#pragma once

#include <span>

#include "bayesat/commands/arguments.hpp"

namespace bayesat::cli {

/// Throws InputError for an option that is unknown, lacks its value, or has two values.
commands::Arguments parse_arguments(std::span<const std::string> words,
                                    std::span<const commands::Option> options);

}  // namespace bayesat::cli
