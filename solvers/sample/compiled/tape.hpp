// The factors that read one draw, as straight-line code on vectors.
//
// The turns of a loop give factors of one shape, which differ only in their constants and in the draws that
// they read. Each shape becomes one tape, and its factors are the rows, a vector's worth at a time. A tape
// computes with doubles, so it takes only what is inexact anyway or is safe in them. It throws nothing: where
// the language might have an error, or keeps digits that doubles drop and that now matter, it gives NaN. The
// caller then evaluates the factors in the plain way.
#pragma once

#include "bayesat/base/instruction_set.hpp"
#include "bayesat/sample/compiled/factor_graph.hpp"
#include "bayesat/sample/compiled/tape_kernel.hpp"

namespace bayesat::sample {

class Tapes {
 public:
  explicit Tapes(InstructionSet instructions = best_instruction_set()) : kernel_(tape_kernel(instructions)) {}

  struct Range {
    std::uint32_t begin, end;
    std::size_t cost;  ///< In operations on a vector of four.
  };
  /// Compiles factors that read the draw, and appends those that no tape can hold to `rest`.
  Range add(const Model& model, std::uint32_t draw, const FactorGraph::Places& factors,
            FactorGraph::Places& rest);

  /// The sum of their log factors if the draw had this value, but for terms that do not depend on it.
  double sum(const Range& range, double value, const DrawValues& state) const {
    return kernel_(code_, std::span(tapes_).subspan(range.begin, range.end - range.begin), value,
                   state.numbers.data());
  }

 private:
  void add_tape(std::span<const Instruction> rows, std::size_t length);
  Instruction merge(std::span<const Instruction> leaves, std::size_t stride);

  TapeKernel kernel_;
  TapeCode code_;
  std::vector<Tape> tapes_;
};

}  // namespace bayesat::sample
