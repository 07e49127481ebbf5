// The reduction from MAJSAT to inference, carried out and checked. The counter counts the formula's models,
// and Pr(formula = true) on Cooper's network must agree with that to the last digit. The probability never
// rests on the counter's word. Either the network engine infers it, or the certificate checker replays the
// count and the network is shown to equal the formula gate by gate, whichever ends first. MiniSat confirms
// that the count is zero, or that it is not.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "bayesat/base/budget.hpp"
#include "bayesat/questions/techniques.hpp"
#include "bayesat/reductions/cooper.hpp"

namespace bayesat::questions {

struct VerifyOptions {
  reductions::Shape shape = reductions::Shape::ordered;
  /// The seconds for which inference is tried alone, before the replay joins the race. Absent: a quarter of a
  /// second, and more for a large network. It gets at most half of a time limit.
  std::optional<double> patience;
  Techniques without;
  /// For a typed formula. Its gates become vertices that are no roots, and n counts only its inputs.
  const Vocabulary* vocabulary = nullptr;
  /// Keeps a certificate of the count and the verdict, as majsat() and majsat_circuit() would write it.
  bool certifies = false;
};

/// What found the probability that the count is compared with.
enum class CheckedBy {
  inference,  ///< The network engine.
  replay,     ///< The checker's own count, from a certificate, and a comparison of the network's gates.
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
  CheckedBy checked_by = CheckedBy::inference;
  /// Of the network engine: "open_variables", "open_factors", "width", "branches" and "eliminations".
  Statistics inference;
};

/// A finished check: both bounds on the models are the count, and the probability is known unless there is an
/// objection.
struct Verification : PartialVerification {
  /// Why the checker refused the counter's certificate, or how the network differs from the formula. Either
  /// is a fault in bayesat.
  std::optional<std::string> objection;
  std::string certificate;  ///< The text of its file, if the options ask for one.

  bool probability_matches() const { return probability && *probability * assignments == models.lower; }
  bool minisat_objects() const { return satisfiable && *satisfiable != (models.lower > 0); }
  bool agree() const { return !objection && probability_matches() && !minisat_objects(); }
  /// Neither check takes the counter's word for anything.
  static bool independent() { return true; }
  /// The models less half of the assignments. MAJSAT holds when it is positive.
  Rational margin() const { return models.lower - ratio(assignments, 2); }
};

/// What found the probability, such as "conditioning and variable elimination on the network".
std::string_view inference_method(const PartialVerification& check);

/// A stop carries a PartialVerification.
Verification verify(const Formula& formula, const VerifyOptions& options = {},
                    const Budget& budget = Budget());

}  // namespace bayesat::questions
