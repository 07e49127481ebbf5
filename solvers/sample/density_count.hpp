// Two runs of positive weight must have as many density factors, or units of measurement would decide
// between them.
#pragma once

#include "bayesat/sample/cells.hpp"

namespace bayesat::sample {

class DensityCount {
 public:
  /// Each throws InputError if the count differs from an earlier one.
  void see(std::int64_t densities, const Cells& cells) {
    if (densities != count_) see_other(densities, cells);
  }
  void see(const DensityCount& other, const program::Program& program);

 private:
  void see_other(std::int64_t densities, const Cells& cells);

  std::int64_t count_ = -1;
  const program::Term* reading_ = nullptr;  ///< To point at: one under a branch, if there is one.
};

}  // namespace bayesat::sample
