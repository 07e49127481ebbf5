// Runs shell scripts in which $bayesat is the real program, and $unruly is tests/apps/unruly.cpp.
#pragma once

#include "outcome.hpp"

namespace bayesat::testing {

/// Runs in an empty folder. A script that hangs is killed, and has exit code 137.
Outcome shell(const std::string& script);

/// AddressSanitizer reserves terabytes of address space, and so cannot start under `ulimit -v`.
bool can_cap_address_space();

}  // namespace bayesat::testing
