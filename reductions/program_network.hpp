// A finite program as a Bayesian network: a vertex for each draw, clamp and joining of values, so that the
// cost of an answer follows the program's structure and not its number of runs (as in Dice: Holtzen, Van den
// Broeck and Millstein, 2020).
#pragma once

#include <exception>

#include "bayesat/base/budget.hpp"
#include "bayesat/network/question.hpp"
#include "bayesat/program/outcome.hpp"

namespace bayesat::reductions {

struct ProgramNetwork {
  Network network;
  /// The conditions hold.
  Findings findings;
  /// Given the findings, this vertex has the result's distribution.
  Vertex result{};
  /// By state of `result`. Nothing for a state that stands for an error.
  std::vector<std::optional<program::Outcome>> outcomes;
  /// If a run might fail or be infinite: a vertex, and what to throw if a state of it is possible at all.
  std::optional<Vertex> status;
  std::vector<std::exception_ptr> errors;
  /// If runs might differ in their density factors: a vertex, their number by its state, and a reading to
  /// blame.
  std::optional<Vertex> densities;
  std::vector<std::int64_t> density_counts;
  Position reading;
  bool is_table = false;  ///< From table_network().
};

/// In entries of tables.
struct ReductionLimits {
  double one_table = 8e6;
  double all_tables = 1e8;
  double in_recursion = 2e7;  ///< Under more than a dozen nested branches on draws.
};

/// The reduction gave up, though the program may have few runs.
class Unreduced : public Stopped {
 public:
  enum class Cause {
    size,
    recursion,  ///< It passed `in_recursion`.
    endless,    ///< No limit would be enough.
  };

  Unreduced(Cause cause, const std::string& message)
      : Stopped(StopReason::declined, message), cause_(cause) {}
  static Unreduced too_large() {
    return {Cause::size, "its network would need tables of millions of entries"};
  }
  Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

/// Throws Stopped to decline.
ProgramNetwork program_network(const program::Program& program, const ReductionLimits& limits = {},
                               const Budget& budget = Budget());

/// The network of one vertex with this distribution.
ProgramNetwork table_network(const program::ExactTable& table);

}  // namespace bayesat::reductions
