// XOR constraints and a constant factor, spelt as clauses and weights. The reader does this at once, so that
// every engine, bound and stored job counts the file rightly without knowing of either.
#pragma once

#include "bayesat/formats/dimacs.hpp"
#include "bayesat/formats/files/allowance.hpp"

namespace bayesat {

/// Sets the file's `problem`, and where they are needed its `stated` and `circuit`.
void encode(StatedProblem stated, DimacsFile& file, Allowance& allowance);

}  // namespace bayesat
