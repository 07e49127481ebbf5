#include "bayesat/eliminate/condition/brancher.hpp"

#include <algorithm>

namespace bayesat::eliminate {
namespace {

/// Smaller components are over too soon to look ahead in, or to share with another thread.
constexpr std::size_t fewest_variables = 13;
/// Looking ahead goes on while this share of tries refutes something, as on random formulas. Otherwise it is
/// tried now and then.
constexpr double least_success = 0.5;
constexpr std::size_t calls_between_trials = 16;

}  // namespace

/// Both branches should shrink the component, hence the product.
double Brancher::pressure(Var variable) const {
  const auto [no, yes] = components_.pressure(variable);
  return (no + 0.2) * (yes + 0.2);
}

Branch Brancher::look_ahead(std::span<const Var> variables, Var favourite) {
  candidates_.assign(variables.begin(), variables.end());
  const auto end = candidates_.begin() + static_cast<std::ptrdiff_t>(8 + variables.size() / 8);
  std::ranges::nth_element(candidates_, end, std::greater(),
                           [&](Var variable) { return pressure(variable); });
  candidates_.erase(end, candidates_.end());
  candidates_.push_back(favourite);

  const std::size_t start = trail_.size();
  Branch branch;
  double best = -1;
  for (const Var variable : candidates_) {
    double merit = score(variable);
    for (std::uint32_t state = 0; state < 2 && trail_.is_open(variable) && trail_.states(variable) == 2;
         ++state) {
      const std::size_t before = trail_.size();
      const bool possible = trail_.assume(variable, state);
      merit *= static_cast<double>(trail_.size() - before + 1);
      trail_.undo_to(before);
      if (!possible && !trail_.assume(variable, 1 - state)) return {.possible = false};
    }
    if (merit > best) {
      best = merit;
      branch.variable = variable;
    }
  }
  return trail_.size() > start ? Branch() : branch;
}

Branch Brancher::choose(const Component& component, std::size_t hash, Var suggested) {
  const auto variables = components_.variables(component);
  Branch branch{suggested};
  if (suggested == absent)
    branch.variable = std::ranges::max(variables, {}, [&](Var variable) { return score(variable); });
  if (variables.size() < fewest_variables) return branch;

  std::atomic<std::uint64_t>& posted = hints_.choices[hash % hints_.choices.size()];
  const std::uint64_t seen = posted.load(std::memory_order_relaxed), tag = hash >> 40;
  const auto earlier = static_cast<Var>(seen >> 8);
  // The tag may be another component's, so the variable is checked to be a lawful choice here.
  if (seen >> 40 == tag && std::ranges::binary_search(variables, earlier) &&
      hints_.goes_first(earlier) == hints_.goes_first(branch.variable)) {
    const auto visits = static_cast<std::uint8_t>(seen + 1);
    posted.store(seen >> 8 << 8 | visits, std::memory_order_relaxed);
    return {earlier, visits};
  }
  if (suggested == absent && (success_ > least_success || ++calls_ % calls_between_trials == 0)) {
    branch = look_ahead(variables, branch.variable);
    success_ += ((branch.variable == absent ? 1 : 0) - success_) / 32;
  }
  if (branch.variable != absent)
    posted.store(tag << 40 | std::uint64_t{branch.variable} << 8, std::memory_order_relaxed);
  return branch;
}

}  // namespace bayesat::eliminate
