// What the reductions to MAJSAT share: a fresh variable that, when true, switches the formula off.
#pragma once

#include "bayesat/reductions/problem.hpp"

namespace bayesat::reductions {

/// The circuit's CNF, with a fresh last variable added to every clause. With n variables before the fresh
/// one, it has 2^n models more.
Reduced pad_to_majsat(const Circuit& circuit);

}  // namespace bayesat::reductions
