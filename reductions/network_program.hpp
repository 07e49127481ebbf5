// Any network as a program, so that the samplers run on networks too. A variable's value is the position of
// its state.
#pragma once

#include "bayesat/network/question.hpp"
#include "bayesat/program/syntax.hpp"

namespace bayesat::reductions {

/// The program conditions on `given`, and returns whether `asked` holds, or if that is empty all of `shown`.
program::Program network_program(const Network& network, const Evidence& given, const Findings& asked,
                                 std::span<const Vertex> shown);

}  // namespace bayesat::reductions
