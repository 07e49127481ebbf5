#pragma once

#include "bayesat/cli/command.hpp"

namespace bayesat::cli {

/// Runs a command line as the whole of this process, with a watchdog that enforces the limits.
[[noreturn]] void run_process(std::span<const std::string> words,
                              std::span<const Command> table = commands());

}  // namespace bayesat::cli
