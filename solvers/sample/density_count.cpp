#include "bayesat/sample/density_count.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace bayesat::sample {

void DensityCount::see(const DensityCount& other, const program::Program& program) {
  if (count_ < 0) *this = other;
  if (other.count_ < 0 || other.count_ == count_) return;
  program.refuse(
      *(other.reading_ != nullptr ? other.reading_ : reading_),
      fmt::format(
          "refused: the number of density factors is {} in one run and {} in another, so the units of "
          "measurement would decide the answer. Make each continuous reading in every branch",
          std::min(count_, other.count_), std::max(count_, other.count_)));
}

void DensityCount::see_other(std::int64_t densities, const Cells& cells) {
  DensityCount other;
  other.count_ = densities;
  for (const Cell* cell : cells.all()) {
    if (cell == nullptr || cell->kind != Kind::score || !is_continuous(cell->distribution.family())) continue;
    if (other.reading_ == nullptr || cell->site->guard != nullptr) other.reading_ = cell->site->term;
  }
  see(other, cells.graph().program());
}

}  // namespace bayesat::sample
