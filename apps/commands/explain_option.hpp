#pragma once

#include <functional>

#include "bayesat/commands/call.hpp"
#include "bayesat/formats/expression.hpp"
#include "bayesat/teaching/explain/explanation.hpp"

namespace bayesat::commands {

inline constexpr Option explain_option{"explain", "",
                                       "Show the working step by step; for a large input, a summary"};

/// Under --explain, puts the working before the report's text, or under its key `explanation`. Should a limit
/// stop `explain`, the report is printed all the same.
Report explained(Call& call, Report report, const std::function<teaching::Explanation()>& explain,
                 std::string_view line_start = {});

/// That of a typed formula; a DIMACS file's is empty.
const Vocabulary& vocabulary_of(const FormulaFile& file);

}  // namespace bayesat::commands
