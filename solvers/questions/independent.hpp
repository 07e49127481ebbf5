// I(X, Z, Y), decided from the numbers: Pr(x, y | z) = Pr(x | z) Pr(y | z) wherever Pr(z) > 0. That is an
// equation, which no bounds can prove, so all of it is exact. d-separation settles it where it holds.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/independence/separation.hpp"
#include "bayesat/network/question.hpp"

namespace bayesat::questions {

/// The most combinations of states of X and Y that can be proved independent where the graph does not say so.
inline constexpr std::size_t max_independence_table = std::size_t{1} << 20;

/// States at which the equation fails.
struct Dependence {
  Findings x;
  Findings y;
  Findings given;
  Rational joint;  ///< Pr(x, y | given).
  Rational of_x;   ///< Pr(x | given).
  Rational of_y;   ///< Pr(y | given).
};

struct Independence {
  bool separated = false;
  std::optional<Dependence> witness;

  bool holds() const { return !witness; }
};

/// In the distribution given `always`, whose vertices are in none of the sets.
Independence independent(const Network& network, const independence::Triple& triple,
                         const Findings& always = {}, const Budget& budget = Budget());

}  // namespace bayesat::questions
