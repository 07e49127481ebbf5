// A command is a declaration and one function, which reads its arguments, asks the library and returns a
// report. The faces (the command line and Python) turn their users' input into arguments, and present the
// report. To add a command, write its file and list it in table.cpp.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "bayesat/commands/call.hpp"

namespace bayesat::commands {

/// JSON keys that a command's answer has. Each field is a list of words.
struct Keys {
  std::string_view names;
  std::string_view with;     ///< Options, one of which must be given, if any is listed.
  std::string_view without;  ///< Options that must be absent.
};

struct Command {
  std::string_view name;
  std::string_view operands;  ///< Exactly these words follow, such as "NET V".
  std::string_view summary;   ///< One line, for the list of commands.
  std::string_view description;
  std::vector<Option> options;             ///< Besides common_options().
  std::vector<std::string_view> examples;  ///< What follows "bayesat NAME".
  Report (*run)(Call&) = nullptr;
  std::vector<Keys> keys;
  /// For a command that takes many files: the JSON keys that make a row.
  std::vector<std::string_view> columns;
};

/// In the order that the help lists them.
const std::vector<Command>& all_commands();
/// Throws InputError.
const Command& find_command(const std::string& name, std::span<const Command> table = all_commands());
/// Such as "bayesat count F.cnf [OPTIONS]".
std::string usage(const Command& command);

/// Those that every command takes.
const std::vector<Option>& common_options();

/// Gives a stopped run's answer each key that it lacks, as null. A script can then read the same keys however
/// early the stop came.
void add_unknown_keys(Json& answer, const Command& command, const Arguments& arguments);

inline constexpr Option output_option{.name = "output",
                                      .value = "FILE",
                                      .help = "Where to write; the extension chooses the format",
                                      .letter = 'o',
                                      .is_output = true};

/// A model written there must not be followed by a report.
inline bool is_standard_output(std::string_view path) {
  return path == "-" || path == "/dev/stdout";
}

}  // namespace bayesat::commands
