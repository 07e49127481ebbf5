#include "bayesat/search/simplify/simplify.hpp"

#include <algorithm>
#include <array>

namespace bayesat::search {
namespace {

/// The passes go round again while a round leaves less than this share of the problem. Circuits take many.
constexpr std::size_t percent_worth_repeating = 97;

struct Pass {
  Technique technique;
  std::size_t (*apply)(Problem&, Allowance&);
};

constexpr std::array passes{
    Pass{Technique::equivalences, merge_equivalences},
    Pass{Technique::definitions, eliminate_variables},
    Pass{Technique::backbone, fix_backbone},
    Pass{Technique::transitive_reduction, drop_transitive_implications},
    Pass{Technique::vivification, vivify},
};

}  // namespace

bool simplify(Problem& problem, const Options& options, std::uint64_t steps, Statistics& statistics,
              const Budget& budget) {
  std::array<std::uint64_t, passes.size()> spent{};
  std::array<bool, passes.size()> is_done{};  // No other technique changes the backbone.
  for (std::size_t before = 2 * problem.size(); 100 * problem.size() < percent_worth_repeating * before;) {
    before = problem.size();
    for (std::size_t i = 0; i < passes.size() && problem.formula.variables > 0; ++i) {
      if (!options.uses(passes[i].technique) || is_done[i]) continue;
      Allowance allowance(steps - spent[i], budget);
      statistics.*techniques()[index(passes[i].technique)].uses += passes[i].apply(problem, allowance);
      tidy(problem, budget);
      spent[i] += allowance.spent();
      is_done[i] = passes[i].technique == Technique::backbone || spent[i] >= steps;
    }
  }
  return std::ranges::max(spent) < steps;
}

}  // namespace bayesat::search
