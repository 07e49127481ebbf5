// Runs command lines within the test's process.
#pragma once

#include <string>
#include <vector>

#include "bayesat/cli/run.hpp"

namespace bayesat::testing {

using Words = std::vector<std::string>;

struct Outcome {
  int exit = 0;
  std::string out;
  std::string err;
};

Outcome run(const Words& words, std::span<const cli::Command> table = cli::all_commands());

/// Runs with --json, and requires that exit code.
Json answer(Words words, int exit = 0);
/// Requires exit code 2 and nothing on stdout, and returns the message.
std::string refusal(const Words& words, std::span<const cli::Command> table = cli::all_commands());

const std::string& text(const Json& json);

/// A folder that is removed with this object.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch();

  std::string path(const std::string& name) const { return folder_ + "/" + name; }
  /// Returns the file's path.
  std::string write(const std::string& name, const std::string& content) const;

 private:
  std::string folder_;
};

std::string content_of(const std::string& path);

}  // namespace bayesat::testing
