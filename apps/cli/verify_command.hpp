#pragma once

#include "bayesat/cli/call.hpp"
#include "bayesat/questions/verify.hpp"

namespace bayesat::cli {

/// The `verify` command, with these parties to the check.
Report run_verify(Call& call, const questions::Verifiers& verifiers);

}  // namespace bayesat::cli
