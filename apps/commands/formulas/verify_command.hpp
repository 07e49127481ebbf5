#pragma once

#include "bayesat/commands/call.hpp"
#include "bayesat/questions/verify.hpp"

namespace bayesat::commands {

/// The `verify` command, with these parties to the check.
Report run_verify(Call& call, const questions::Verifiers& verifiers);

}  // namespace bayesat::commands
