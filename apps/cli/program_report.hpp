// A program's answer, for a person and as JSON. `rows` stand first in the text.
#pragma once

#include "bayesat/cli/report.hpp"
#include "bayesat/questions/program.hpp"

namespace bayesat::cli {

Report exact_report(const questions::ExactAnswer& answer, Rows rows);
Report sampled_report(const sample::Sampled& sampled, Rows rows);

}  // namespace bayesat::cli
