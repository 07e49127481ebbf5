// Pr(evidence) with its working: the engine's own lowering, propagation and plan, contracted in fractions
// with every table kept. Clause simplification is left out, as its steps mean nothing to a reader.
#pragma once

#include <optional>

#include "bayesat/base/budget.hpp"
#include "bayesat/network/question.hpp"

namespace bayesat::eliminate {

/// Variables are the network's vertices, and after those the helpers that spell a noisy-MAX or a gate.
struct Working {
  using Variables = std::vector<std::uint32_t>;

  /// A table entry, raised to a power, that no open variable affects.
  struct Constant {
    Rational value;
    std::size_t power;
    std::optional<Vertex> of;  ///< Unless several vertices share the table.
  };

  struct Factor {
    Variables scope;
    std::vector<Rational> entries;        ///< Over the scope's open states, the last variable fastest.
    std::optional<Vertex> of;             ///< For what is left of one vertex's table.
    bool logical = false;                 ///< 1 where its clauses hold, and 0 elsewhere.
    std::vector<Findings> clauses;        ///< Each holds if one of its findings does.
    std::vector<std::size_t> product_of;  ///< Earlier factors; none for one that was loaded.
    Variables summed_out;
  };

  std::vector<Vertex> barren;
  bool impossible = false;  ///< Propagation alone refutes the evidence. Then nothing below is set.
  /// By variable, those that propagation leaves. None for a gate that was merged into the gate above it.
  std::vector<std::vector<std::uint32_t>> states;
  std::vector<Constant> constants;
  Rational scale;  ///< From soft evidence.
  Variables order;
  std::uint32_t width = 0;
  double log2_largest_table = 0;
  /// The last is a single number, unless there are none because the tables are too large to show.
  std::vector<Factor> factors;
  std::optional<Rational> probability;  ///< That number, times the constants and the scale.
};

/// Contracts only if all the tables together have at most `most_entries`.
Working working(const Network& network, const Evidence& evidence, std::size_t most_entries,
                const Budget& budget);

}  // namespace bayesat::eliminate
