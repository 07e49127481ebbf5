#include "outcome.hpp"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "bayesat/support/catch.hpp"

namespace bayesat::testing {

Outcome run(const Words& words, std::span<const cli::Command> table) {
  std::ostringstream out, err;
  const cli::Exit exit = cli::run(words, {out, err}, {}, table);
  return {static_cast<int>(exit), out.str(), err.str()};
}

Json answer(Words words, int exit) {
  words.emplace_back("--json");
  const Outcome outcome = run(words);
  CAPTURE(words, outcome.err);
  REQUIRE(outcome.exit == exit);
  return Json::parse(outcome.out);
}

std::string refusal(const Words& words, std::span<const cli::Command> table) {
  const Outcome outcome = run(words, table);
  CAPTURE(words, outcome.err);
  CHECK(outcome.exit == 2);
  CHECK(outcome.out.empty());
  return outcome.err;
}

const std::string& text(const Json& json) {
  return json.as<std::string>();
}

Scratch::Scratch() : folder_(std::filesystem::temp_directory_path() / "bayesat-XXXXXX") {
  REQUIRE(mkdtemp(folder_.data()) != nullptr);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, const std::string& content) const {
  std::ofstream(path(name), std::ios::binary) << content;
  return path(name);
}

std::string content_of(const std::string& path) {
  std::ostringstream content;
  content << std::ifstream(path, std::ios::binary).rdbuf();
  return content.str();
}

}  // namespace bayesat::testing
