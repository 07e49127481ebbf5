#pragma once

#include <cstddef>
#include <optional>

#include "bayesat/base/instruction_set.hpp"

namespace bayesat::eliminate {

/// No option changes an answer. They exist so that each technique can be checked and timed against its twin.
struct Options {
  enum class Arithmetic {
    automatic,  ///< Residues or GMP, whichever is cheaper for each part of a plan.
    residues,
    gmp,
  };
  Arithmetic arithmetic = Arithmetic::automatic;
  InstructionSet instructions = best_instruction_set();
  bool simplify = true;  ///< Probe, subsume, and sum out defined variables before planning.
  /// Contract a component when its plan has at most this many multiply-adds, and condition otherwise.
  /// Absent: decide by cost.
  std::optional<double> contract_up_to;
};

}  // namespace bayesat::eliminate
