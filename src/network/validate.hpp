// Networks are plain values, so one that is built by hand can break its own rules. These throw InputError if
// it does, and every public call starts with one of them.
#pragma once

#include "bayesat/network/question.hpp"

namespace bayesat {

/// Every vertex: its parents, the size of its rule, the rows of its tables, and that it lies on no cycle.
void validate(const Network& network);

/// The evidence, and the vertices that a question can depend on: the observed, the asked, and their
/// ancestors. Inference reads no others, so a small question about a huge network stays small.
void validate(const Network& network, const Evidence& evidence, std::span<const Vertex> asked = {});

}  // namespace bayesat
