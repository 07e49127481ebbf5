#pragma once

#include "bayesat/cli/console.hpp"

namespace bayesat::cli {

/// Unlike an ignored or blocked signal, a handled one goes back to its default in a program that we start.
void handle(int signal, void (*handler)(int));

/// Runs a command line as the whole of this process, with a watchdog that enforces the limits.
[[noreturn]] void run_process(std::span<const std::string> words,
                              std::span<const Command> table = all_commands());

}  // namespace bayesat::cli
