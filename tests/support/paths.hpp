#pragma once

#include <optional>
#include <string>

namespace bayesat::testing {

/// A file of this checkout.
std::string source_path(const std::string& relative);

/// Says on stderr that a test is skipped. Under CI=true, fails the test instead.
void skip(const std::string& reason);

/// A file of the public corpus in ../shared/corpus. If it is absent, the test is skipped.
std::optional<std::string> corpus_path(const std::string& relative);

}  // namespace bayesat::testing
