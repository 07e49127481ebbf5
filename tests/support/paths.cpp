#include "bayesat/support/paths.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>
#include <stdexcept>

namespace bayesat::testing {

std::string source_path(const std::string& relative) {
  return BAYESAT_SOURCE_DIR "/" + relative;
}

void skip(const std::string& reason) {
  const char* ci = std::getenv("CI");
  if (ci != nullptr && std::string_view(ci) == "true")
    throw std::runtime_error("CI skips nothing, but " + reason);
  fmt::print(stderr, "SKIPPED: {}\n", reason);
}

std::optional<std::string> corpus_path(const std::string& relative) {
  std::string path = source_path("../shared/corpus/" + relative);
  if (std::filesystem::exists(path)) return path;
  skip(fmt::format("../shared/corpus/{} is absent", relative));
  return std::nullopt;
}

}  // namespace bayesat::testing
