#include "bayesat/cluster/pieces.hpp"

#include <algorithm>

#include "bayesat/cluster/factors.hpp"
#include "bayesat/eliminate/eliminate.hpp"
#include "bayesat/questions/count.hpp"

namespace bayesat::cluster {
namespace {

/// 0 for what is no variable of the job. A hidden variable is none: its two branches may share a projection.
std::uint32_t value_count(const Job& job, std::uint32_t variable) {
  if (const auto* inference = std::get_if<InferenceJob>(&job)) {
    return variable < inference->network.size() ? inference->network.nodes[variable].state_count() : 0;
  }
  const auto& problem = std::get<CountingProblem>(job);
  const bool is_shown = !problem.shown || std::ranges::binary_search(*problem.shown, Variable{variable});
  return variable < problem.formula.variables && is_shown ? 2 : 0;
}

Sums sums_within(const CountingProblem& whole, const Piece& piece, const Budget& budget) {
  const CountingProblem problem = restricted(whole, piece);
  const questions::CountAnswer answer = questions::count(problem, {}, budget);
  return {answer.value(), answer.satisfiable.value() ? 1 : 0};
}

Sums sums_within(const InferenceJob& job, const Piece& piece, const Budget& budget) {
  Evidence evidence = job.evidence;
  for (const auto [vertex, state] : piece) evidence.findings.push_back({Vertex{vertex}, State{state}});
  const Rational support = eliminate::probability(job.network, evidence, {}, budget);
  if (job.query.empty() || support == 0) return {support, support};
  evidence.findings.insert(evidence.findings.end(), job.query.begin(), job.query.end());
  return {eliminate::probability(job.network, evidence, {}, budget), support};
}

/// Whether `leaf` is the first one at or below `branch`.
bool is_first_leaf(const Piece& branch, const Piece& leaf) {
  const auto [unmatched, rest] = std::ranges::mismatch(branch, leaf);
  return unmatched == branch.end() &&
         std::all_of(rest, leaf.end(), [](Fixing fixing) { return fixing.value == 0; });
}

/// Where a walk of the tree goes after `leaf`. Empty at the end.
Piece next_branch(const Job& job, const Factors& factors, Piece leaf) {
  const auto values = [&](std::uint32_t variable) {
    return variable == factors.selector() ? factors.size() : value_count(job, variable);
  };
  while (!leaf.empty() && ++leaf.back().value == values(leaf.back().variable)) leaf.pop_back();
  return leaf;
}

void check_fixings(const Job& job, const Factors& factors, const Piece& piece) {
  for (std::size_t i = 0; i < piece.size(); ++i) {
    const bool selects = i == 0 && factors.size() > 1 && factors.is_selected_by(piece);
    if (piece[i].value >= (selects ? factors.size() : value_count(job, piece[i].variable)))
      throw InputError("a piece fixes what the job does not have");
  }
}

}  // namespace

CountingProblem restricted(CountingProblem problem, const Piece& piece) {
  for (const auto [variable, value] : piece)
    problem.formula.clauses.add({Literal(Variable{variable}, value == 1)});
  return problem;
}

void check_piece(const Job& job, const Piece& piece) {
  check_fixings(job, Factors(job), piece);
}

Sums solve_piece(const Job& job, const Piece& piece, const Budget& budget) {
  const Factors factors(job);
  check_fixings(job, factors, piece);
  if (factors.is_selected_by(piece))
    return sums_within(std::get<CountingProblem>(factors[piece[0].value]), {piece.begin() + 1, piece.end()},
                       budget);
  return std::visit([&](const auto& whole) { return sums_within(whole, piece, budget); }, job);
}

// Sorted, the leaves of a tree come in the order of a walk, in which each one dictates how the next begins.
void check_partition(const Job& job, std::vector<Piece> pieces) {
  std::ranges::sort(pieces);
  const Factors factors(job);
  Piece branch;
  bool covered = false;
  for (Piece& piece : pieces) {
    check_fixings(job, factors, piece);
    if (covered || !is_first_leaf(branch, piece)) {
      throw InputError("the pieces do not partition the job: some overlap, or one is missing");
    }
    branch = next_branch(job, factors, std::move(piece));
    covered = branch.empty();
  }
  if (!covered) throw InputError("the pieces do not partition the job: one is missing");
}

Sums join(const Job& job, const std::vector<Piece>& pieces, std::span<const Sums> sums) {
  if (pieces.size() != sums.size()) throw InputError("each piece needs its sums");
  check_partition(job, pieces);
  const Factors factors(job);
  // In a partition, either all pieces choose a factor or none does.
  const bool multiplies = factors.is_selected_by(pieces[0]);
  std::vector<Sums> by_factor(multiplies ? factors.size() : 1);
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    Sums& own = by_factor[multiplies ? pieces[i][0].value : 0];
    own.value += sums[i].value;
    own.support += sums[i].support;
  }
  Sums total{1, 1};
  for (const Sums& factor : by_factor) {
    total.value *= factor.value;
    total.support *= factor.support;
  }
  return total;
}

}  // namespace bayesat::cluster
