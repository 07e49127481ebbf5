// Runs shell scripts in which $bayesat is the real program, and $unruly is tests/apps/unruly.cpp.
#pragma once

#include "outcome.hpp"

namespace bayesat::testing {

/// Runs in an empty folder. A script that hangs is killed, and has exit code 137.
Outcome shell(const std::string& script);

/// If it is not, the test is skipped.
bool is_installed(const std::string& program);

}  // namespace bayesat::testing
