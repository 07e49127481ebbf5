// A reader's share of a budget. A short file can ask for much: a default row for forty parents, or 1e-999999.
#pragma once

#include "bayesat/formats/input.hpp"

namespace bayesat {

class Allowance {
 public:
  Allowance(const Input& input, const Budget& budget)
      : input_(input), pacer_(budget), memory_(budget.memory()), used_(input.text.size()) {}

  void spend(std::size_t work) { pacer_.spend(work); }

  /// Call it before allocating. Also counts the time that filling so many bytes takes.
  void reserve(std::size_t bytes) {
    used_ += bytes;
    if (used_ > memory_) {
      throw Stopped(StopReason::memory_limit,
                    located({input_.name}, "the model does not fit the memory limit"));
    }
    pacer_.spend(bytes / 4);
  }

 private:
  const Input& input_;
  Pacer pacer_;
  std::size_t memory_;
  std::size_t used_;
};

}  // namespace bayesat
