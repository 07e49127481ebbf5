// The reduction from MAJSAT to inference, carried out and checked. eliminate infers Pr(formula = true) on
// Cooper's network, search counts the formula's models, and the two must agree to the last digit. They share
// no counting code. MiniSat confirms that the count is zero, or that it is not.
#pragma once

#include <functional>
#include <optional>

#include "bayesat/eliminate/eliminate.hpp"
#include "bayesat/questions/sat.hpp"
#include "bayesat/reductions/cooper.hpp"
#include "bayesat/search/search.hpp"

namespace bayesat::questions {

/// The parties to the check. A caller may put others in their place; they are called from several threads.
struct Verifiers {
  using Infer =
      std::function<Rational(const Network&, const Evidence&, const Budget&, eliminate::Statistics*)>;
  using Count = std::function<search::Result(const Formula&, const Budget&)>;
  using Solve = std::function<std::optional<Assignment>(const Formula&, const Budget&)>;

  static Infer inferring_with(const eliminate::Options& options);
  /// Drops any delegate and threshold: the count must be whole, and owe nothing to eliminate.
  static Count counting_with(search::Options options);

  Infer infer = inferring_with({});
  Count count = counting_with({});
  Solve solve = find_model;
};

struct VerifyOptions {
  reductions::Shape shape = reductions::Shape::ordered;
  /// The seconds that eliminate may take before the network goes to search instead. Absent: 10, or four
  /// times what the count took if that is more. Either way, a time limit leaves room for the second route.
  std::optional<double> patience;
  Verifiers verifiers;
  /// For a typed formula. Its gates become vertices that are no roots, and n counts only its inputs.
  const Vocabulary* vocabulary = nullptr;
};

struct Verification {
  Integer assignments;  ///< 2^n.
  /// Proved by search on the formula. Both are the count, unless a limit stopped it.
  Bounds models;
  /// By MiniSat, unless that would have taken much longer than the count.
  std::optional<bool> satisfiable;

  /// Of Cooper's network; 0 if a limit came before it was built.
  std::size_t vertices = 0;
  std::size_t edges = 0;
  /// Pr(formula = true) on that network.
  std::optional<Rational> probability;
  /// Why eliminate did not find it, if the network went through the weighted encoding to search.
  std::optional<StopReason> fallback;
  eliminate::Statistics inference;

  /// The limit that left the check unfinished, if one did. What follows is for a finished check.
  std::optional<StopReason> stopped;

  bool probability_matches() const { return *probability * assignments == models.lower; }
  bool minisat_objects() const { return satisfiable && *satisfiable != (models.lower > 0); }
  bool agree() const { return probability_matches() && !minisat_objects(); }
  /// What found the probability, such as "conditioning and variable elimination on the network".
  std::string_view method() const;
  bool independent() const { return !fallback; }
  /// The models less half of the assignments. MAJSAT holds when it is positive.
  Rational margin() const { return models.lower - ratio(assignments, 2); }
};

/// A limit is an outcome, with what was proved before it.
Verification verify(const Formula& formula, const VerifyOptions& options = {},
                    const Budget& budget = Budget());

}  // namespace bayesat::questions
