// How a vertex depends on its parents. Structure is kept as structure, so that an OR of forty parents never
// becomes a table of 2^40 rows.
#pragma once

#include <cstdint>
#include <variant>
#include <vector>

#include "bayesat/base/index.hpp"
#include "bayesat/network/table.hpp"

namespace bayesat {

/// A position in a vertex's list of states.
enum class State : std::uint32_t {};

inline constexpr State false_state{0};
inline constexpr State true_state{1};

/// A two-state vertex that is in `true_state` exactly when any, or all, of its inputs hold.
struct Gate {
  enum class Kind { any, all };
  Kind kind;
  /// Input i holds when parent i is in state inputs[i].
  std::vector<State> inputs;
};

/// A vertex whose state is fixed by its parents'.
struct Function {
  /// One for each combination of the parents' states, the last parent fastest.
  std::vector<State> results;
};

/// Each parent, and the leak, proposes a state independently; the vertex takes the strongest, which is the
/// one that comes first in its list.
struct NoisyMax {
  /// For each parent, a row for each of its states, in the parent's own order.
  std::vector<Table> causes;
  /// One row.
  Table leak;
};

using Rule = std::variant<Table, Gate, Function, NoisyMax>;

}  // namespace bayesat
