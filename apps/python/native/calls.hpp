// A command run inside Python's process. Python's functions are the command table's, so that an option, a
// check or a JSON key is written once and reaches both.
#pragma once

#include <functional>

#include "bayesat/cli/command.hpp"
#include "values.hpp"

namespace bayesat::python {

using Work = std::function<cli::Report(cli::Call&)>;

/// Makes a call from Python's operands and keywords, which must be options of `command`, and runs `work` on
/// it without the GIL. Ctrl-C stops its budget. Returns the report's JSON as a dict, or raises what its
/// exit code stands for.
nb::object run_call(const cli::Command& command, const nb::tuple& operands, const nb::dict& options,
                    const Work& work);

/// Turns an InputError that escapes a binding into Python's.
void translate_errors();

}  // namespace bayesat::python
