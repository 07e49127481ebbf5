// The reductions, each defined in the file of its name. docs/proofs.md says why they are right.
// Below, the formula has n variables and s models.
#pragma once

#include "bayesat/reductions/cooper.hpp"
#include "bayesat/reductions/problem.hpp"

namespace bayesat::reductions {

/// For the reductions that build Cooper's network.
struct Settings {
  Shape shape = Shape::ordered;
  /// Where the ordered shape gets its order. Absent: the variables' own.
  std::function<EliminationForest(const Circuit&)> find_order;

  CooperNetwork network_for(const Circuit& circuit) const;
};

/// From majsat, sat or count. Pr(formula = true) = s / 2^n.
Reduced formula_to_sti(Instance source, const Settings& settings);
/// The greatest probability is 2^-n, or 0.
Reduced sat_to_mpe(Instance source, const Settings& settings);
/// The greatest probability is the best choice's models over 2^n.
Reduced e_majsat_to_map(Instance source, const Settings& settings);

/// 2^n + s of 2^(n+1) assignments are models.
Reduced sat_to_majsat(Instance source);
/// The models are s - k more than half; for a large instance, 2^n (s - k) more.
Reduced count_above_to_majsat(Instance source);
/// The same formula, with the share turned into a number of models.
Reduced majsat_to_count_above(Instance source);
/// From unsat or not-majsat. The negation has 2^n - s models.
Reduced complement_to_count_above(Instance source);

/// The membership machine. Pr(accept) = 1/2 + (Pr(q, e) - p Pr(e)) / (2 max(p, 1 - p)).
Reduced ti_to_sti(Instance source);
/// The evidence becomes the query.
Reduced sti_to_ti(Instance source);
/// The count is Pr(e) times the product of the tables' common denominators.
Reduced sti_to_count_above(Instance source);
/// The weighted count is Pr(e).
Reduced sti_to_weighted_count(Instance source);

}  // namespace bayesat::reductions
