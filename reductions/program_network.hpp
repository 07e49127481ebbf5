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
  std::vector<std::exception_ptr> troubles;
};

/// Branches on draws nest without a visible end.
class EndlessBranching : public Stopped {
 public:
  explicit EndlessBranching(const std::string& message) : Stopped(StopReason::declined, message) {}
};

/// Throws Stopped to decline.
ProgramNetwork program_network(const program::Program& program, const Budget& budget = Budget());

/// The network of one vertex with this distribution.
ProgramNetwork table_network(const program::ExactTable& table);

}  // namespace bayesat::reductions
