// What the threads of one search share.
#pragma once

#include <vector>

#include "bayesat/search/incidence.hpp"
#include "bayesat/search/options.hpp"
#include "bayesat/search/problem.hpp"
#include "bayesat/search/tally.hpp"

namespace bayesat::search {

/// A tidy problem, laid out for the search.
struct Instance {
  Instance(Problem tidy_problem, std::vector<float> branching_bonus, const Options& search_options);

  bool is_weighted(Variable variable) const {
    return (weighted[index(variable) / 64] & bit_of(index(variable))) != 0;
  }
  /// The formula that a component spells out, with a scale of 1, and with a unit clause if one is `given`.
  Problem problem_of(Component component, std::optional<Literal> given = {}) const;
  std::size_t bytes() const;

  const Options& options;
  Problem problem;
  Incidence incidence;
  std::vector<float> bonus;             ///< By variable.
  std::vector<std::uint64_t> shown;     ///< A bit for each variable.
  std::vector<std::uint64_t> weighted;  ///< A bit for each variable whose weights are not both 1.
  std::vector<Tally> weights;           ///< By literal.
  std::vector<Tally> weight_sums;       ///< By variable.
};

}  // namespace bayesat::search
