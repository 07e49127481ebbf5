// One row for each of many files: in a table for a person, in CSV, or as a line of JSON.
#pragma once

#include "bayesat/cli/console.hpp"

namespace bayesat::cli {

struct FileRow {
  std::string file;
  Exit exit = Exit::answered;  ///< Of a run on this file alone.
  Json answer;                 ///< What that run prints under --json, if anything.
  std::string message;         ///< Why there is no answer.
  double seconds = 0;
};

class RowFormat {
 public:
  RowFormat(const Command& command, const Arguments& arguments, std::size_t longest_path);

  std::string heading() const;
  std::string line(const FileRow& row) const;

 private:
  std::string spell(const std::vector<std::string>& cells) const;

  std::vector<std::string_view> columns_;
  bool as_json_;
  bool as_csv_;
  std::size_t longest_path_;
};

}  // namespace bayesat::cli
