#include "bayesat/sample/density_count.hpp"

#include "bayesat/program/exact_weight.hpp"

namespace bayesat::sample {

void DensityCount::see(const DensityCount& other, const program::Program& program) {
  if (count_ < 0) *this = other;
  if (other.count_ < 0 || other.count_ == count_) return;
  program::refuse_densities(program.position(*(other.reading_ != nullptr ? other.reading_ : reading_)),
                            count_, other.count_);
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
