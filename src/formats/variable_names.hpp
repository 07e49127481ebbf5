// The names that DIMACS files give their variables, in comments such as `c 4 rain`.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "bayesat/formats/dimacs.hpp"

namespace bayesat {

/// In the file's order; for a typed formula, its own names. A variable may have several names or none, and
/// two may share one. Prose can start with a number too, as in `c 3 clauses were dropped`, so a name of
/// several words counts only in a file that names most of its variables.
std::vector<std::pair<Variable, std::string>> variable_names(const DimacsFile& file);

}  // namespace bayesat
