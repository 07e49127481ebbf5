#pragma once

#include <optional>
#include <string>

namespace bayesat::testing {

/// A file of this checkout.
std::string source_path(const std::string& relative);

/// A file of the public corpus in ../shared/corpus. If it is absent, says on stderr that a test is skipped.
std::optional<std::string> corpus_path(const std::string& relative);

}  // namespace bayesat::testing
