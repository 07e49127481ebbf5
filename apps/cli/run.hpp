#pragma once

#include <functional>
#include <span>
#include <string>

#include "bayesat/cli/console.hpp"

namespace bayesat::cli {

/// What only a whole process can do for a run.
struct Hooks {
  std::function<void(Call&, Console&)> starting;
  /// Called once all is printed, before the call's models are freed.
  std::function<void(Exit)> finished;
  std::function<Report(const Command&, const Arguments&, Console&)> many_files;
};

/// Runs a command line, without the program's name. Touches no signal and never exits.
Exit run(std::span<const std::string> words, Streams streams, const Hooks& hooks = {},
         std::span<const Command> table = all_commands());

/// Prints a report, and returns its exit code, or the one for output that could not be written.
Exit deliver(const Report& report, bool as_json, Console& console);

/// The report for the exception being handled. `call` is null before a command has started.
Report report_failure(const Call* call);

/// Throws InputError for an option that is unknown, lacks its value, or has two values.
Arguments parse_arguments(std::span<const std::string> words, std::span<const Option> options);

}  // namespace bayesat::cli
