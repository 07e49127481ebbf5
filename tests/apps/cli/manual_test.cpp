#include <algorithm>
#include <filesystem>
#include <sstream>

#include "bayesat/support/catch.hpp"
#include "bayesat/support/paths.hpp"
#include "process.hpp"

namespace bayesat::testing {

namespace {

std::vector<std::string> pages_with_examples() {
  std::vector<std::string> pages{source_path("README.md")};
  for (const auto& entry : std::filesystem::recursive_directory_iterator(source_path("docs"))) {
    if (entry.path().extension() == ".md" && content_of(entry.path()).find("```console") != std::string::npos)
      pages.push_back(entry.path());
  }
  std::ranges::sort(pages);
  return pages;
}

}  // namespace

TEST_CASE("the manual's examples print what it shows") {
  for (const std::string& page : pages_with_examples()) {
    CAPTURE(page);
    std::istringstream manual(content_of(page));
    std::string script = "ln -s '" + source_path("instances") + "' .\nPATH=$(dirname $bayesat):$PATH\n";
    std::string shown;
    bool in_example = false;
    for (std::string line; std::getline(manual, line);) {
      if (line.starts_with("```")) {
        in_example = line == "```console";
      } else if (in_example && line.starts_with("$ ")) {
        script += line.substr(2) + "\n";
      } else if (in_example) {
        shown += line + "\n";
      }
    }
    REQUIRE_FALSE(shown.empty());
    CHECK(shell(script).out == shown);
  }
}

}  // namespace bayesat::testing
