// Cooper's network (1990): a fair root for each variable, an OR vertex for each clause, and AND vertices up
// to one output. Each assignment has probability 2^-n and fixes every other vertex, so
// Pr(formula = true) = models / 2^n. The shape of the AND tree changes the width, never the probability.
#pragma once

#include <span>

#include "bayesat/formula/circuit.hpp"
#include "bayesat/network/question.hpp"

namespace bayesat::reductions {

enum class Shape {
  ordered,   ///< Follows an elimination order, and is about as narrow as the formula under it.
  chain,     ///< The textbook's: each AND takes the one before it and the next clause.
  balanced,  ///< Of logarithmic depth.
};

/// An elimination order of all the formula's variables.
struct EliminationForest {
  std::vector<std::uint32_t> sequence;  ///< The first to be eliminated first.
  /// For each variable, one that comes later in the sequence; at a root, any number that is no variable.
  std::vector<std::uint32_t> parent;

  /// Whether the sequence lists each of so many variables exactly once, and each before its parent.
  bool orders(std::uint32_t variables) const;
};

struct CooperOptions {
  Shape shape = Shape::ordered;
  /// For the ordered shape. Empty: the variables' own order.
  EliminationForest forest;
  /// A clause with more variables becomes a tree of ORs. At least 2.
  std::size_t widest_gate = 5;
  /// The roots' names, and the variables that are gates and so no roots.
  const Vocabulary* vocabulary = nullptr;
  /// By literal code, none negative: each root's prior is in proportion to its two. Empty: fair roots.
  std::span<const Rational> weights;
};

struct CooperNetwork {
  Network network;  ///< Input i of the formula is vertex i. Parents come before their children.
  Vertex output{};
  std::uint32_t roots = 0;
  /// The weighted count is Pr(evidence()) times this: 2^roots when the roots are fair.
  Rational scale;

  Evidence evidence() const { return {{{output, true_state}}, {}}; }
};

/// Linear in the formula's size, but for sorting each clause. Throws std::logic_error if the forest is no
/// order of the variables, since the network would then lack clauses.
CooperNetwork cooper_network(const Formula& formula, const CooperOptions& options = {});

}  // namespace bayesat::reductions
