// The reduction from MAJSAT to inference, carried out and checked. The network engine infers
// Pr(formula = true) on Cooper's network, the counter counts the formula's models, and the two must agree to
// the last digit. MiniSat confirms that the count is zero, or that it is not.
#pragma once

#include <optional>
#include <string_view>

#include "bayesat/base/budget.hpp"
#include "bayesat/questions/techniques.hpp"
#include "bayesat/reductions/cooper.hpp"

namespace bayesat::questions {

struct VerifyOptions {
  reductions::Shape shape = reductions::Shape::ordered;
  /// The seconds that inference may take, once the count is known, before the network goes to the counter
  /// instead. Absent: 10, or four times what the count took if that is more. Either way, a time limit leaves
  /// room for that fallback.
  std::optional<double> patience;
  Techniques without;
  /// For a typed formula. Its gates become vertices that are no roots, and n counts only its inputs.
  const Vocabulary* vocabulary = nullptr;
};

/// What the two routes have found so far. Nothing in it has been compared.
struct PartialVerification {
  Integer assignments;  ///< 2^n.
  Bounds models;        ///< Proved by search on the formula.
  /// By MiniSat, unless that would have taken much longer than the count.
  std::optional<bool> satisfiable;

  /// Of Cooper's network; 0 until it is built.
  std::size_t vertices = 0;
  std::size_t edges = 0;
  /// Pr(formula = true) on that network.
  std::optional<Rational> probability;
  /// Why the network engine did not find it, if the network went through the weighted encoding to search.
  std::optional<StopReason> fallback;
  /// Of the network engine: "open_variables", "open_factors", "width", "branches" and "eliminations".
  Statistics inference;
};

/// A finished check: both bounds on the models are the count, and the probability is known.
struct Verification : PartialVerification {
  bool probability_matches() const { return probability && *probability * assignments == models.lower; }
  bool minisat_objects() const { return satisfiable && *satisfiable != (models.lower > 0); }
  bool agree() const { return probability_matches() && !minisat_objects(); }
  bool independent() const { return !fallback; }
  /// The models less half of the assignments. MAJSAT holds when it is positive.
  Rational margin() const { return models.lower - ratio(assignments, 2); }
};

/// What found the probability, such as "conditioning and variable elimination on the network".
std::string_view inference_method(const PartialVerification& check);

/// A stop carries a PartialVerification.
Verification verify(const Formula& formula, const VerifyOptions& options = {},
                    const Budget& budget = Budget());

}  // namespace bayesat::questions
