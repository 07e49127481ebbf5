#pragma once

#include <string>

#include "bayesat/cli/console.hpp"

namespace bayesat::cli {

inline constexpr std::string_view files_and_exit_codes =
    "A FILE of - is standard input. Exit codes: 0 answered, 1 a check failed, 2 bad input or usage, "
    "3 stopped; sat gives 10 for satisfiable and 20 for unsatisfiable.";

/// Those of every command, and those of the command line itself.
const std::vector<Option>& shared_options();

/// The list of commands.
std::string overview();
std::string help(const Command& command);

}  // namespace bayesat::cli
