// The choice of a variable to branch on. It affects how long an answer takes, never the answer.
//
// Where many branches end in a zero, the best few variables are tried both ways first. A state that
// propagation refutes is settled without a branch, and otherwise the variable that propagates most wins
// (look-ahead, after Li and Anbulagan, 1997). Unlike a learned clause, what this finds follows from the
// component alone, so every value in the cache stays true.
#pragma once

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
  Branch choose(const Component& component, std::size_t hash, Var suggested);

 private:
  double pressure(Var variable) const;
  double score(Var variable) const { return hints_.priorities[variable] * pressure(variable); }
  Branch look_ahead(std::span<const Var> variables, Var favourite);

  BranchingHints& hints_;
  const Components& components_;
  Trail& trail_;
  std::vector<Var> candidates_;
  double success_ = 1;  ///< The share of recent look-aheads that refuted something.
  std::size_t calls_ = 0;
};

}  // namespace bayesat::eliminate
