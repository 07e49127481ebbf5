// From a piece to a priced plan.
#pragma once

#include <functional>
#include <optional>

#include "bayesat/eliminate/algebra.hpp"

namespace bayesat::eliminate {

/// A few minutes of multiply-adds.
inline constexpr double log2_work_within_reach = 38;

/// What is wanted of a piece, in terms of its own variables.
struct Wanted {
  std::vector<Fate> fates;               ///< Empty: all are summed.
  std::vector<std::uint32_t> marginals;  ///< Each gets an output of its own.
  /// Lets maximised variables go before summed ones, which keeps the plan narrow and gives an upper bound.
  bool relaxed = false;
  /// The order is of no use unless the plan fits, so the search may give up early.
  bool only_if_it_fits = false;
};

/// Throws std::logic_error unless `sequence` has each of the variables once, and ends with `last`. Any other
/// order would give a wrong sum in silence, so this check is always on.
void check_order(std::span<const std::uint32_t> sequence, std::size_t variables,
                 std::span<const std::uint32_t> last);

struct Quote {
  plan::Order order;
  std::optional<Plan> plan;  ///< Absent if the tables would not fit.
  double seconds = 0;        ///< On one thread; infinite without a plan.

  /// Whether only memory stands in the way, so that a few slices would do.
  bool within_reach() const { return order.log2_work < log2_work_within_reach; }
};

/// Searches for up to `effort` seconds, and never for more than a share of what the best plan would take.
Quote quote(const Piece& piece, const Wanted& wanted, Rates rates, double effort, const Context& context);

/// All of a model as one piece, with its first plan. A forecast and the work that follows it share that plan.
struct WholeModel {
  /// Wants the sum, and a table for each variable of `asked` that has several states left. A single one is
  /// simply kept to the end, which needs no backward pass.
  explicit WholeModel(const Model& model, std::span<const Var> asked = {});

  /// Plans on the first call only.
  Quote& plan(Rates rates, const Context& context);

  Piece piece;
  Wanted wanted;
  std::optional<Quote> planned;
};

/// The planning time that a piece deserves before anything else is known about it.
double first_effort(const Piece& piece);

/// How long conditioning may run before the quoted contraction takes over. Conditioning has no known cost, so
/// this is ski rental: it wins where logic prunes much, and adds only a share where it does not.
double rent_seconds(const Piece& piece, const Quote& quote, const Options& options);

/// The variable whose removal would most shrink the order's large tables, among those that `allowed` admits.
std::uint32_t best_slice(const Piece& piece, const plan::Order& order,
                         const std::function<bool(std::uint32_t)>& allowed);

template <class Algebra>
Wanted wanted_by(const Algebra& algebra, const Piece& piece) {
  Wanted wanted;
  for (const Var variable : piece.variables) wanted.fates.push_back(algebra.fate(variable));
  return wanted;
}

}  // namespace bayesat::eliminate
