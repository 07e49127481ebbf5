// Evidence in a CSV: a header of variable names, then one case a row.
#pragma once

#include <vector>

#include "bayesat/formats/input.hpp"
#include "bayesat/network/question.hpp"

namespace bayesat {

class Json;

struct Cases {
  std::vector<Findings> findings;  ///< One for each case.
  std::vector<std::size_t> lines;  ///< Where each case stands.
  Warnings warnings;
};

/// A cell is unobserved if it is empty, or is a mark like NA and its variable has no such state. Title rows
/// above the header are skipped, and so are blank lines, and an unnamed first column of row labels. A name
/// may be in another case, if only one fits. Throws InputError for an unknown variable or state.
Cases read_cases(const Input& input, const Network& network, const Budget& budget = Budget());

/// From an array of objects, each from variables' names to states. Only null and NaN are unobserved. A case's
/// line is its position, from 1.
Cases cases_from(const Json& rows, const Network& network);

}  // namespace bayesat
