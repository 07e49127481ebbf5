// Two sides of a circuit as sets of clauses, and the slips that would explain how they differ.
#pragma once

#include <functional>

#include "bayesat/audit/check_reduction.hpp"
#include "bayesat/formula/circuit_builder.hpp"

namespace bayesat::audit {

struct ClauseSource {
  Signal signal;
  std::size_t position = 0;  ///< Of the part that it comes from.
};

/// By the sorted signals of which each clause is the disjunction.
using ClauseSet = std::map<Signals, ClauseSource>;

/// The conjunction of `parts`, with ANDs and ORs flattened, however their trees are shaped.
ClauseSet clauses_of(const CircuitBuilder& builder, const Signals& parts);

/// Those of `first` that `second` lacks, but for tautologies.
ClauseSet lacking(const ClauseSet& first, const ClauseSet& second);

struct SignalNames {
  std::function<std::string(Signal)> input;
  /// The vertex that computes a signal or its negation, if one does.
  std::function<std::optional<std::string>(Signal)> vertex;
};

std::vector<Mistake> clause_mistakes(CircuitBuilder& builder, const ClauseSet& formula,
                                     const ClauseSet& network, const SignalNames& names);

}  // namespace bayesat::audit
