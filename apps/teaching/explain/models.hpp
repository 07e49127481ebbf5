// Formulas and networks written out, or summed up if they are large.
#pragma once

#include "bayesat/formula/circuit.hpp"
#include "bayesat/network/network.hpp"
#include "bayesat/teaching/explain/explanation.hpp"

namespace bayesat::teaching {

/// Whether a reader could follow it by hand.
bool is_small(const Formula& formula);
bool is_small(const Network& network);

/// "(x1 ∨ ¬x2) ∧ (x3)".
std::string formula_text(const Formula& formula, const Vocabulary& vocabulary);

void write_out(Section& section, const Formula& formula, const Vocabulary& vocabulary);
/// The vertices from `first` on.
void write_out(Section& section, const Network& network, std::uint32_t first = 0);

}  // namespace bayesat::teaching
