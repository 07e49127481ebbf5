// The graphoid prover. The premises have finitely many consequences, so saturating them decides the question.
// Taking the cheapest first (Knuth, 1977) gives the smallest proof tree. A derivation may use a line twice
// and be shorter than any tree, so fewest_steps.hpp then searches for one that does.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/independence/derivation.hpp"

namespace bayesat::independence {

struct Proof {
  /// The premises it uses come first, and the goal last. Nothing: no derivation exists.
  std::optional<Derivation> derivation;
  /// Whether no derivation has fewer steps. The search for one has a fixed allowance of work.
  bool shortest = true;
  /// Every statement with X and Y not empty that follows. The axioms lead from these to no other, so a goal
  /// that is not among them has no derivation.
  std::vector<Statement> consequences;
};

/// The derivation has passed first_flaw(), or else this throws std::logic_error.
Proof prove(std::span<const Statement> premises, const Statement& goal, const Budget& budget = Budget());

}  // namespace bayesat::independence
