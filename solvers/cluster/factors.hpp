// A count as the product of its independent components' counts, so that no cube of one repeats another.
// Checkpoints name factors by number, so the rule below is part of their format.
#pragma once

#include "bayesat/cluster/cubes.hpp"

namespace bayesat::cluster {

/// What unit propagation, and nothing stronger, leaves of a formula. It is empty after a conflict.
struct Residual {
  explicit Residual(const Formula& whole = {});

  Formula formula;                 ///< Without tautologies, repeated literals or unused variables.
  std::vector<Variable> original;  ///< Each variable's number in the whole; ascending.
};

/// The residual's components of at least 24 variables are dealt in turn to at most 256 factors, in the order
/// of their lowest variables. Factor 0 also has everything else. An inference is one factor.
class Factors {
 public:
  /// The job must outlive this.
  explicit Factors(const Job& job);

  std::uint32_t size() const { return size_; }
  /// What a cube fixes first, to choose a factor: the variable after the job's last.
  std::uint32_t selector() const;
  bool is_selected_by(const Cube& cube) const { return !cube.empty() && cube[0].variable == selector(); }
  /// With the job's numbering. Other factors' variables are false, and weigh 1.
  Job operator[](std::uint32_t factor) const;

 private:
  const Job& job_;
  Residual residual_;
  std::vector<std::uint32_t> factor_of_;  ///< By the job's variable.
  std::uint32_t size_ = 1;
};

}  // namespace bayesat::cluster
