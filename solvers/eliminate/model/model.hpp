// The engine's view of a network with its evidence: a sum, over all states of its variables, of a product of
// factors. Logic is kept as clauses, which stay small and propagate well; the rest are views of tables.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "bayesat/base/lists.hpp"
#include "bayesat/network/table.hpp"

namespace bayesat::eliminate {

inline constexpr std::uint32_t absent = ~std::uint32_t{0};

/// The first variables are the network's vertices; auxiliary ones follow.
using Var = std::uint32_t;

/// A literal: that a two-state variable is in a given state.
using Lit = std::uint32_t;

constexpr Lit lit(Var variable, std::uint32_t state) {
  return 2 * variable + state;
}
constexpr Var variable_of(Lit literal) {
  return literal / 2;
}
constexpr std::uint32_t state_of(Lit literal) {
  return literal % 2;
}
constexpr Lit negation(Lit literal) {
  return literal ^ 1;
}

/// What is left of a table. Its entries are probabilities, so they are turned into numbers only once the
/// number type is chosen.
struct Potential {
  std::vector<Var> scope;
  const Table* table = nullptr;
  /// For each combination of the scope's states, the last fastest, a position among the table's weights.
  /// Cells of one row are adjacent.
  std::vector<std::uint32_t> cells;
};

/// A factor under a partial assignment.
struct Source {
  std::uint32_t potential = absent;  ///< Absent for a clause.
  std::uint32_t offset = 0;          ///< Of the first entry that agrees with the assigned variables.

  bool is_clause() const { return potential == absent; }
};

/// A power of one table entry.
struct Constant {
  const Table* table = nullptr;
  std::uint32_t cell = 0;
  std::size_t power = 1;
};

/// Points into the network's tables, so the network must outlive it.
struct Model {
  /// For each variable, the states still possible, by their positions in the network. Everything else in
  /// the model speaks of positions in this list. A variable with one state is in no factor.
  Lists<std::uint32_t> labels;
  Lists<Lit> clauses;  ///< Sorted, on distinct variables.
  std::vector<Potential> potentials;
  std::vector<Constant> constants;
  Rational scale = 1;  ///< Zero once the evidence is found impossible.
  std::vector<std::shared_ptr<const Table>> own_tables;
  /// The inner gates of disjunctions too wide for one clause. As a tree they contract in linear time.
  std::vector<Var> inner_gates;
  /// Gates that lower() merged into the gate above. Their one state means nothing.
  std::vector<Var> merged_gates;

  std::uint32_t size() const { return static_cast<std::uint32_t>(labels.size()); }
  std::uint32_t states(Var variable) const { return static_cast<std::uint32_t>(labels[variable].size()); }
  bool impossible() const { return scale == 0; }

  void add_constant(const Table* table, std::uint32_t cell) {
    if (!constants.empty() && constants.back().table == table && constants.back().cell == cell) {
      ++constants.back().power;
    } else {
      constants.push_back({table, cell});
    }
  }
};

/// A state to rule out, by its position among the variable's labels.
struct Exclusion {
  Var variable;
  std::uint32_t state;
};

}  // namespace bayesat::eliminate
