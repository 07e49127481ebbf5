// count() and majsat() for a formula with nested parts, over its author's own variables.
#pragma once

#include "bayesat/formula/circuit.hpp"
#include "bayesat/questions/majsat.hpp"

namespace bayesat::questions {

CountAnswer count_circuit(const Circuit& circuit, const CountOptions& options = {},
                          const Budget& budget = Budget());

MajsatAnswer majsat_circuit(const Circuit& circuit, const Rational& threshold,
                            const CountOptions& options = {}, const Budget& budget = Budget());

}  // namespace bayesat::questions
