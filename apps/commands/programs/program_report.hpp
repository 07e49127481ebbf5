// A program's answer, for a person and as JSON. `rows` stand first in the text.
#pragma once

#include "bayesat/commands/report.hpp"
#include "bayesat/questions/program.hpp"

namespace bayesat::commands {

Report exact_report(const questions::ExactAnswer& answer, Rows rows);
/// Doubted numbers are in the JSON, beside `reliable: false`, but the text does not show them as an answer.
Report sampled_report(const program::Sampled& sampled, Rows rows, bool was_stopped = false);

}  // namespace bayesat::commands
