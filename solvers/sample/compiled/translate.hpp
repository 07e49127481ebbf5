// One factor as a tape of one row.
#pragma once

#include "bayesat/sample/compiled/model.hpp"
#include "bayesat/sample/compiled/tape_kernel.hpp"

namespace bayesat::sample {

/// The log factor as a function of the draw, which is the candidate, up to terms that do not depend on it.
/// For the draw's own factor it is the first parameter instead. Empty if doubles might not give what the
/// language does.
std::vector<Instruction> translate_factor(const Model& model, std::uint32_t factor, std::uint32_t draw);

}  // namespace bayesat::sample
