#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "bayesat/base/error.hpp"
#include "bayesat/formats/json.hpp"

namespace bayesat::commands {

class Arguments;
struct Model;

enum class Exit {
  answered = 0,
  check_failed = 1,
  bad_input = 2,
  stopped = 3,
  satisfiable = 10,
  unsatisfiable = 20,
};

/// What a command gives back. It may leave out whichever of `text` and `json` its caller did not ask for.
struct Report {
  std::string text;
  Json json;
  Exit exit = Exit::answered;
  std::string complaint;  ///< Why there is no answer, or a remark that is no part of it.
  bool impossible_evidence = false;
  Warnings warnings;
  std::shared_ptr<Model> model;  ///< A new one that was not written to a file.
};

/// The report for the exception being handled. A stop keeps what was proved `so_far`.
Report report_exception(const Report& so_far, const Arguments& arguments);

/// Marks what was proved so far as unfinished: exit code 3, its cause, and the key `stopped`.
Report stopped(Report so_far, const Stopped& stop);

/// Exit code 1, and the reason.
void mark_disagreement(Report& report);

/// Rows of a label and a text, with the texts aligned. An empty label continues the row above.
using Rows = std::vector<std::pair<std::string, std::string>>;
std::string aligned(const Rows& rows);

/// "1 clause", "20,000 clauses". `plural` defaults to the noun with an s.
std::string counted(std::size_t count, std::string_view noun, std::string_view plural = {});

}  // namespace bayesat::commands
