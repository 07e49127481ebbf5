#pragma once

#include "bayesat/cli/console.hpp"

namespace bayesat::cli {

/// What a command with `columns` takes besides its own options.
std::vector<Option> many_files_options(const Command& command);

/// Whether the command is to print a row for each file.
bool wants_rows(const Command& command, const Arguments& arguments);

/// Prints the rows, and reports the gravest outcome. For a process of one thread; takes over its signals.
Report run_many_files(const Command& command, const Arguments& arguments, Console& console);

}  // namespace bayesat::cli
