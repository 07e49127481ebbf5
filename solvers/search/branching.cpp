#include "bayesat/search/branching.hpp"

#include <ranges>

#include "bayesat/search/tune.hpp"

namespace bayesat::search {

Brancher::Brancher(const Instance& instance, const Activity& activity)
    : instance_(instance), activity_(activity), blocks_(instance.incidence.words) {}

__attribute__((target("popcnt"))) Variable Brancher::choose(Component component) {
  const Incidence& incidence = instance_.incidence;
  for (const Block& block : component) blocks_[block.word] = block;
  Variable best{};
  double best_score = -1e300;
  const double wa = TUNE(act, 1.0), ws = TUNE(shortened, 1.0), wb = TUNE(bin, 1.0);
  std::size_t left = TUNE(window, 100000);
  for (const Block& block : incidence.variables_in(component) | std::views::reverse) {
    for (std::uint64_t bits = block.bits & instance_.shown[block.word]; bits != 0 && left > 0; --left) {
      const std::uint32_t variable = 64 * block.word + std::bit_width(bits) - 1;
      bits ^= bit_of(variable);
      double score = instance_.bonus[variable] + wa * activity_[Variable{variable}];
      ++steps_;
      if (score + 500 < best_score) continue;
      int open = 0, shortened = 0, binary = 0;
      for (const Mask& mask : incidence.links[variable]) {
        (mask.word < incidence.variable_words ? binary : open) +=
            std::popcount(mask.bits & blocks_[mask.word].bits);
        shortened += std::popcount(mask.bits & blocks_[mask.word].shortened);
      }
      steps_ += 2 + incidence.links[variable].size();
      score += open + ws * shortened + wb * binary;
      if (score <= best_score) continue;
      best_score = score;
      best = Variable{variable};
    }
  }
  for (const Block& block : component) blocks_[block.word] = {};
  return best;
}

}  // namespace bayesat::search
