// Whether someone else's network is a right reduction of a formula: its roots are fair, and under each
// assignment the evidence is certain if that is a model, and impossible if it is not. Equal counts would not
// show that.
//
// Both become one circuit, in which a vertex that is left to chance may take any state that it can. Clauses
// that both sides have cancel, and MiniSat looks for an assignment on which the rest differ.
#pragma once

#include <map>

#include "bayesat/base/budget.hpp"
#include "bayesat/formula/circuit.hpp"
#include "bayesat/network/question.hpp"

namespace bayesat::audit {

/// For each input, the finding that means "true". Nothing for a variable that the network leaves out.
using RootMap = std::vector<std::optional<Finding>>;

struct RootHints {
  std::map<Variable, Vertex> vertices;
  /// The state that means true, where the states' own names do not tell.
  std::optional<std::string> true_state;
};

/// Beyond the hints, a variable gets the vertex of its own name, or else the one root that differs from that
/// only in case and underscores. A variable without a name of its own, number i, also takes the one root
/// whose name ends in i (in i - 1, if the roots are numbered from 0). Throws InputError rather than guess.
RootMap match_roots(const Circuit& circuit, const Network& network, const RootHints& hints = {});

struct Mistake {
  enum class Kind {
    biased_root,
    dependent_root,
    random_vertex,
    negated_output,
    or_for_and,
    and_for_or,
    negated_clause,
    flipped_literal,
    missing_literal,
    extra_literal,
    missing_clause,
    extra_clause,
  };
  Kind kind;
  std::string text;
};

/// Such as "biased root".
std::string_view name(Mistake::Kind kind);

struct ReductionCheck {
  /// An assignment under which the evidence can hold though it is no model, or can fail though it is one.
  std::optional<Assignment> counterexample;
  bool counterexample_is_model = false;
  /// The first few. There may be none for a network that is wrong in an unusual way.
  std::vector<Mistake> mistakes;

  bool agree() const { return !counterexample && mistakes.empty(); }
};

inline constexpr std::size_t max_mistakes = 10;

/// Throws Stopped.
ReductionCheck check_reduction(const Circuit& circuit, const Network& network, const Findings& evidence,
                               const RootMap& roots, const Budget& budget = Budget());

}  // namespace bayesat::audit
