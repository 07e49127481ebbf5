#pragma once

#include "bayesat/commands/call.hpp"
#include "bayesat/questions/verify.hpp"

namespace bayesat::commands {

using Verify = decltype(questions::verify);

/// The `verify` command. Its tests pass a `verify` that errs, to see what it reports then.
Report run_verify(Call& call, Verify& verify);

}  // namespace bayesat::commands
