// Circuits in the format of the compiler d4. docs/circuits.md describes it.
#pragma once

#include "bayesat/formats/output.hpp"
#include "bayesat/formula/dnnf.hpp"

namespace bayesat {

void write_nnf(Output& output, const Dnnf& circuit);

/// The lines of each kind that write_nnf() puts out.
struct NnfSize {
  std::size_t nodes = 0;
  std::size_t edges = 0;
};
NnfSize nnf_size(const Dnnf& circuit);

}  // namespace bayesat
