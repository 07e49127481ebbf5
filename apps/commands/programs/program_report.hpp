// A program's answer, for a person and as JSON. `rows` stand first in the text.
#pragma once

#include "bayesat/commands/report.hpp"
#include "bayesat/questions/program.hpp"

namespace bayesat::commands {

Report exact_report(const questions::ExactAnswer& answer, Rows rows);
Report sampled_report(const sample::Sampled& sampled, Rows rows);

}  // namespace bayesat::commands
