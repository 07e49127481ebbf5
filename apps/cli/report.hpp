#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bayesat/base/error.hpp"
#include "bayesat/formats/json.hpp"

namespace bayesat::cli {

using bayesat::Json;

enum class Exit {
  answered = 0,
  check_failed = 1,
  bad_input = 2,
  stopped = 3,
  satisfiable = 10,
  unsatisfiable = 20,
};

/// What a command prints on stdout: `json` under --json, and `text` otherwise. It may leave out the one
/// that was not asked for, and both if it has printed as it went.
struct Report {
  std::string text;
  Json json;
  Exit exit = Exit::answered;
  std::string complaint;  ///< For stderr.
  /// Stands before the members of `json`. A command that has streamed the start of its object changes it.
  std::string json_opening = "{";
};

/// Marks what was proved so far as unfinished: exit code 3, the cause on stderr, and the key `stopped`.
Report stopped(Report so_far, const Stopped& stop);

/// Exit code 1, and the reason on stderr.
void mark_disagreement(Report& report);

/// Rows of a label and a text, with the texts aligned. An empty label continues the row above.
using Rows = std::vector<std::pair<std::string, std::string>>;
std::string aligned(const Rows& rows);

/// "1 clause", "20,000 clauses". `plural` defaults to the noun with an s.
std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {});

}  // namespace bayesat::cli
