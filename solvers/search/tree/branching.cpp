#include "bayesat/search/tree/branching.hpp"

#include <limits>
#include <ranges>

// Baseline x86-64 has no instruction that counts bits. clang leaves what a clone calls undefined.
#if defined(__x86_64__) && !defined(__clang__) && !defined(__SANITIZE_THREAD__)
#define BAYESAT_COUNTS_BITS [[gnu::target_clones("popcnt", "default")]]
#else
#define BAYESAT_COUNTS_BITS
#endif

namespace bayesat::search {
namespace {

/// A clause that has lost a literal is nearer to forcing another.
constexpr int shortened_clause_score = 4;
constexpr double conflict_score = 2;
/// The variables come deepest first, so none is scored past the first whose bonus is this far behind.
constexpr float decisive_bonus = 500;

/// `blocks` holds the component, by word.
BAYESAT_COUNTS_BITS int clause_score(std::span<const Mask> links, const Block* blocks,
                                     std::uint32_t variable_words) {
  int score = 0;
  for (const Mask& mask : links) {
    const std::uint64_t shortened = mask.word < variable_words ? 0 : blocks[mask.word].touched;
    score += __builtin_popcountll(mask.bits & blocks[mask.word].bits) +
             (shortened_clause_score - 1) * __builtin_popcountll(mask.bits & shortened);
  }
  return score;
}

}  // namespace

Brancher::Brancher(const Instance& instance, const Activity& activity)
    : instance_(instance), activity_(activity), blocks_(instance.incidence.words) {}

Variable Brancher::choose(Component component) {
  for (const Block& block : component) blocks_[block.word] = block;
  const Variable best = best_of(instance_.incidence.variables_in(component));
  for (const Block& block : component) blocks_[block.word] = {};
  return best;
}

Variable Brancher::best_of(Component variables) {
  const Incidence& incidence = instance_.incidence;
  const std::vector<float>& bonus = instance_.heuristics.bonus;
  std::optional<Variable> best;
  double best_score = -std::numeric_limits<double>::infinity();
  for (const Block& block : variables | std::views::reverse) {
    for (std::uint64_t bits = block.bits & instance_.shown[block.word]; bits != 0;) {
      const std::uint32_t variable = 64 * block.word + 63 - std::countl_zero(bits);
      bits ^= bit_of(variable);
      if (best && bonus[variable] + decisive_bonus < bonus[index(*best)]) return *best;
      const std::span<const Mask> links = incidence.links[variable];
      steps_ += 2 + links.size();
      const double score = bonus[variable] + conflict_score * activity_[Variable{variable}] +
                           clause_score(links, blocks_.data(), incidence.variable_words);
      if (score <= best_score) continue;
      best_score = score;
      best = Variable{variable};
    }
  }
  return *best;
}

}  // namespace bayesat::search
