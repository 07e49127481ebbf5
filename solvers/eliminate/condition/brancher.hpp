// The choice of a variable to branch on. It affects how long an answer takes, never the answer.
//
// Where many branches end in a zero, the best few variables are tried both ways first. A state that
// propagation refutes is settled without a branch, and otherwise the variable that propagates most wins
// (look-ahead, after Li and Anbulagan, 1997). Unlike a learned clause, what this finds follows from the
// component alone, so every value in the cache stays true.
#pragma once

#include <algorithm>
#include <atomic>

#include "bayesat/eliminate/condition/components.hpp"

namespace bayesat::eliminate {

/// What all threads steer by.
struct BranchingHints {
  /// A priority is at most 1, or at most this for a variable that must go before all of those.
  static constexpr double first_rank = 0x1p600;

  /// By variable: a factor on its score.
  std::vector<double> priorities;
  /// By a component's hash: part of that hash, the variable that was chosen there, and the visits so far.
  std::vector<std::atomic<std::uint64_t>> choices;

  bool goes_first(Var variable) const { return priorities[variable] > 1; }
  void reset(std::vector<double> by_variable) {
    priorities = std::move(by_variable);
    choices = std::vector<std::atomic<std::uint64_t>>(std::size_t{1} << 14);
  }
};

struct Branch {
  Var variable = absent;  ///< Absent if looking ahead assigned some variables instead.
  std::uint32_t first_state = 0;
  bool possible = true;  ///< False if looking ahead found the component to be zero.
};

class Brancher {
 public:
  Brancher(BranchingHints& hints, const Components& components, Trail& trail)
      : hints_(hints), components_(components), trail_(trail) {}

  /// Follows an earlier visitor's choice, starting from another state. `suggested` may be absent.
  Branch choose(const Component& component, std::size_t hash, Var suggested) {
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

 private:
  /// Smaller components are over too soon to look ahead in, or to share with another thread.
  static constexpr std::size_t fewest_variables = 13;
  /// Looking ahead goes on while this share of tries refutes something, as on random formulas. Otherwise it
  /// is tried now and then.
  static constexpr double least_success = 0.5;
  static constexpr std::size_t calls_between_trials = 16;

  /// Both branches should shrink the component, hence the product.
  double pressure(Var variable) const {
    const auto [no, yes] = components_.pressure(variable);
    return (no + 0.2) * (yes + 0.2);
  }

  double score(Var variable) const { return hints_.priorities[variable] * pressure(variable); }

  Branch look_ahead(std::span<const Var> variables, Var favourite) {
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

  BranchingHints& hints_;
  const Components& components_;
  Trail& trail_;
  std::vector<Var> candidates_;
  double success_ = 1;  ///< The share of recent look-aheads that refuted something.
  std::size_t calls_ = 0;
};

}  // namespace bayesat::eliminate
