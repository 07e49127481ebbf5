// A part of a model under a partial assignment, renumbered so that it can be planned and contracted alone.
#pragma once

#include "bayesat/eliminate/model/model.hpp"
#include "bayesat/plan/order.hpp"

namespace bayesat::eliminate {

struct Subproblem {
  std::vector<Var> variables;  ///< The model's variable for each of the graph's.
  plan::Hypergraph graph;      ///< An edge for each factor.
  std::vector<Source> sources;
  /// Beside each variable of each edge: a clause's refuting state, or a potential's stride.
  Lists<std::uint32_t> details;

  /// The share of the factors over several variables that are clauses.
  double logic() const;
  /// Tables prune little, so conditioning on such a subproblem saves memory but seldom time. A gate takes
  /// several clauses, hence the high bar.
  bool mostly_tables() const { return logic() < 0.9; }
};

/// Builds subproblems of one model. Clause literals and scope variables outside the subproblem are taken as
/// assigned.
class SubproblemBuilder {
 public:
  explicit SubproblemBuilder(const Model& model) : model_(model), local_(model.size(), absent) {}

  Subproblem build(std::span<const Var> variables, std::span<const std::uint32_t> clauses,
                   std::span<const Source> potentials);
  /// Every variable with more than one state, and every factor.
  Subproblem whole();

 private:
  const Model& model_;
  std::vector<std::uint32_t> local_;
};

/// The position of a model's variable in a subproblem whose variables ascend.
std::uint32_t position_in(const Subproblem& subproblem, Var variable);

}  // namespace bayesat::eliminate
