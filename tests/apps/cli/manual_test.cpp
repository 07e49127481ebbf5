#include <sstream>

#include "bayesat/support/catch.hpp"
#include "bayesat/support/paths.hpp"
#include "process.hpp"

namespace bayesat::testing {

TEST_CASE("the manual's examples print what it shows") {
  std::istringstream manual(content_of(source_path(
      GENERATE("README.md", "docs/commands.md", "docs/reductions.md", "docs/proofs.md",
               "docs/independence.md", "docs/lecture.md", "docs/certificates.md", "docs/circuits.md"))));
  std::string script = "ln -s '" + source_path("instances") + "' .\n";
  std::string shown;
  bool in_example = false;
  for (std::string line; std::getline(manual, line);) {
    if (line.starts_with("```")) {
      in_example = line == "```console";
    } else if (in_example && line.starts_with("$ bayesat")) {
      script += "$" + line.substr(2) + "\n";
    } else if (in_example) {
      shown += line + "\n";
    }
  }
  REQUIRE_FALSE(shown.empty());
  CHECK(shell(script).out == shown);
}

}  // namespace bayesat::testing
