// Solves one end of a route by the model counter and the other by the network engine, and compares the
// quantity that the route keeps. Equal verdicts alone would let most wrong reductions through.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/reductions/problem.hpp"

namespace bayesat::audit {

struct SolvedEnd {
  std::string_view engine;
  Rational quantity;
  std::optional<bool> verdict;
  /// For MPE and MAP with a positive maximum.
  std::optional<reductions::Witness> witness;
};

struct RouteCheck {
  SolvedEnd source;
  SolvedEnd target;
  Rational carried;  ///< The target's quantity, in the source's terms.
  /// The target's witness in the source's terms, if it has one, and whether it achieves the quantity there.
  std::optional<reductions::Witness> witness;
  bool witness_holds = true;

  bool agree() const {
    return carried == source.quantity && witness_holds &&
           (!source.verdict || source.verdict == target.verdict);
  }
};

/// On the route to MPE, the quantity is whether there is a model: 1 or 0. Throws Stopped.
RouteCheck check_route(const reductions::Instance& source, const reductions::Reduced& reduced,
                       const Budget& budget = Budget());

}  // namespace bayesat::audit
