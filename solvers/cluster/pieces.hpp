// One hard sum as independent pieces, for many machines. A piece fixes some variables; the pieces of a job
// are the leaves of a decision tree, so their exact sums add up to the job's. The root may
// instead choose among independent factors (factors.hpp), whose sums multiply. Whoever schedules them needs
// to know nothing of formulas or networks.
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
struct Fixing {
  std::uint32_t variable = 0;
  std::uint32_t value = 0;

  auto operator<=>(const Fixing&) const = default;
};

/// The way from the root of the tree. The empty piece is the whole job.
using Piece = std::vector<Fixing>;

/// The problem with a unit clause for each of the piece's literals.
CountingProblem restricted(CountingProblem problem, const Piece& piece);

/// What a piece adds to the answer.
struct Sums {
  Rational value;  ///< The count, or Pr(query, evidence).
  /// Pr(evidence); for a count, positive if there is a model, which weights can hide from `value`.
  Rational support;
};

struct SplitWish {
  std::size_t parts = 2;
  /// Beyond this many, parts are made only where together they cost little more than the whole.
  std::size_t needed = parts;
};

/// About as many pieces as wished that partition `piece`, the largest first; `piece` alone if it has nothing
/// to split on. Plans once for each part.
std::vector<Piece> split(const Job& job, const Piece& piece, SplitWish wish, const Budget& budget = Budget());

/// Throws Stopped when the budget runs out.
Sums solve_piece(const Job& job, const Piece& piece, const Budget& budget = Budget());

/// Throws InputError unless the piece fixes only variables of this job, to values that they have.
void check_piece(const Job& job, const Piece& piece);

/// Throws InputError unless every assignment lies in exactly one piece. Their order does not matter.
void check_partition(const Job& job, std::vector<Piece> pieces);

/// The job's sums from those of its pieces, which are checked to partition it.
Sums join(const Job& job, const std::vector<Piece>& pieces, std::span<const Sums> sums);

/// All that the sums depend on, and no name. Jobs with equal texts have equal pieces. Checkpoints hold this
/// text, so it changes only with its version number.
std::string job_text(const Job& job);

/// Undoes job_text(), to carry a job to another process. It is no reader for users' files.
Job job_from_text(std::string_view text);

/// As checkpoints hold them: "0=1 7=0" and "3/8 1". The readers throw InputError for any other spelling.
std::string piece_text(const Piece& piece);
Piece piece_from_text(std::string_view text);
std::string sums_text(const Sums& sums);
Sums sums_from_text(std::string_view text);

}  // namespace bayesat::cluster
