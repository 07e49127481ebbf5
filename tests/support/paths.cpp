#include "bayesat/support/paths.hpp"

#include <fmt/core.h>

#include <filesystem>

namespace bayesat::testing {

std::string source_path(const std::string& relative) {
  return BAYESAT_SOURCE_DIR "/" + relative;
}

std::optional<std::string> corpus_path(const std::string& relative) {
  std::string path = source_path("../shared/corpus/" + relative);
  if (std::filesystem::exists(path)) return path;
  fmt::print(stderr, "SKIPPED: ../shared/corpus/{} is absent\n", relative);
  return std::nullopt;
}

}  // namespace bayesat::testing
