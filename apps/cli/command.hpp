// A command is a declaration and one function. It reads its arguments, asks the library, and returns a
// report; errors, limits, signals and printing belong to the frame. To add one, write its file and list it
// in commands.cpp.
#pragma once

#include <string_view>
#include <vector>

#include "bayesat/cli/call.hpp"

namespace bayesat::cli {

struct Command {
  std::string_view name;
  std::string_view operands;  ///< Exactly these words follow, such as "NET V".
  std::string_view summary;   ///< One line, for the list of commands.
  std::string_view description;
  std::vector<Option> options;             ///< Besides common_options().
  std::vector<std::string_view> examples;  ///< What follows "bayesat NAME".
  Report (*run)(Call&) = nullptr;
  /// For a command that takes many files: the JSON keys that make a row.
  std::vector<std::string_view> columns;
};

const std::vector<Command>& commands();

/// Those that every command takes.
const std::vector<Option>& common_options();

inline constexpr Option output_option{"output", "FILE", "Where to write; the extension chooses the format",
                                      'o'};

/// A model written there must not be followed by a report.
inline bool is_standard_output(std::string_view path) {
  return path == "-" || path == "/dev/stdout";
}

}  // namespace bayesat::cli
