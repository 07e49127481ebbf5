// Which vertex of someone else's network stands for which variable of a formula, and in which state it is
// true.
#pragma once

#include <map>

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

}  // namespace bayesat::audit
