// One hard sum, cut up for many machines (cube and conquer). A cube fixes some variables. A job's cubes are
// the leaves of a decision tree, so their exact sums add up to the job's. The root may instead choose among
// independent factors (factors.hpp), whose sums multiply. Whoever schedules the work needs to know nothing of
// formulas or networks. To users, and in checkpoints, the work on one cube is a "piece" of the job.
#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "bayesat/base/budget.hpp"
#include "bayesat/formula/counting_problem.hpp"
#include "bayesat/network/question.hpp"

namespace bayesat::cluster {

struct InferenceJob {
  Network network;
  Findings query;
  Evidence evidence;
};

using Job = std::variant<CountingProblem, InferenceJob>;

/// A shown variable and 0 for false or 1 for true; a vertex and a state; or the selector and a factor.
struct Decision {
  std::uint32_t variable = 0;
  std::uint32_t value = 0;

  auto operator<=>(const Decision&) const = default;
};

/// The way from the root of the tree. The empty cube is the whole job.
using Cube = std::vector<Decision>;

/// The problem with a unit clause for each of the cube's literals.
CountingProblem restricted(CountingProblem problem, const Cube& cube);

/// What a cube adds to the answer.
struct Sums {
  Rational value;  ///< The count, or Pr(query, evidence).
  /// Pr(evidence); for a count, positive if there is a model, which weights can hide from `value`.
  Rational support;
};

struct SplitRequest {
  std::size_t parts = 2;
  /// Beyond this many, parts are made only where together they cost little more than the whole.
  std::size_t needed = parts;
};

/// About as many cubes as requested that partition `cube`, the largest first; `cube` alone if it has nothing
/// to split on. Plans once for each part.
std::vector<Cube> split(const Job& job, const Cube& cube, SplitRequest request,
                        const Budget& budget = Budget());

/// Throws Stopped when the budget runs out.
Sums solve_cube(const Job& job, const Cube& cube, const Budget& budget = Budget());

/// Throws InputError unless the cube fixes only variables of this job, to values that they have.
void check_cube(const Job& job, const Cube& cube);

/// Throws InputError unless every assignment lies in exactly one cube. Their order does not matter.
void check_partition(const Job& job, std::vector<Cube> cubes);

/// The job's sums from those of its cubes, which are checked to partition it.
Sums join(const Job& job, const std::vector<Cube>& cubes, std::span<const Sums> sums);

/// All that the sums depend on, and no name. Jobs with equal texts have equal cubes. Checkpoints hold this
/// text, so it changes only with its version number.
std::string job_text(const Job& job);

/// Undoes job_text(), to carry a job to another process. It is no reader for users' files.
Job job_from_text(std::string_view text);

/// As checkpoints hold them: "0=1 7=0" and "3/8 1". The readers throw InputError for any other spelling.
std::string cube_text(const Cube& cube);
Cube cube_from_text(std::string_view text);
std::string sums_text(const Sums& sums);
Sums sums_from_text(std::string_view text);

}  // namespace bayesat::cluster
