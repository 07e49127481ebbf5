#include "bayesat/cluster/cubes.hpp"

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

Sums sums_within(const CountingProblem& whole, const Cube& cube, const Budget& budget) {
  const CountingProblem problem = restricted(whole, cube);
  const questions::CountAnswer answer = questions::count(problem, {}, budget);
  return {answer.value(), answer.satisfiable.value() ? 1 : 0};
}

Sums sums_within(const InferenceJob& job, const Cube& cube, const Budget& budget) {
  Evidence evidence = job.evidence;
  for (const auto [vertex, state] : cube) evidence.findings.push_back({Vertex{vertex}, State{state}});
  const Rational support = eliminate::probability(job.network, evidence, {}, budget);
  if (job.query.empty() || support == 0) return {support, support};
  evidence.findings.insert(evidence.findings.end(), job.query.begin(), job.query.end());
  return {eliminate::probability(job.network, evidence, {}, budget), support};
}

/// Whether `leaf` is the first one at or below `branch`.
bool is_first_leaf(const Cube& branch, const Cube& leaf) {
  const auto [unmatched, rest] = std::ranges::mismatch(branch, leaf);
  return unmatched == branch.end() &&
         std::all_of(rest, leaf.end(), [](Decision decision) { return decision.value == 0; });
}

/// Where a walk of the tree goes after `leaf`. Empty at the end.
Cube next_branch(const Job& job, const Factors& factors, Cube leaf) {
  const auto values = [&](std::uint32_t variable) {
    return variable == factors.selector() ? factors.size() : value_count(job, variable);
  };
  while (!leaf.empty() && ++leaf.back().value == values(leaf.back().variable)) leaf.pop_back();
  return leaf;
}

void check_decisions(const Job& job, const Factors& factors, const Cube& cube) {
  for (std::size_t i = 0; i < cube.size(); ++i) {
    const bool selects = i == 0 && factors.size() > 1 && factors.is_selected_by(cube);
    if (cube[i].value >= (selects ? factors.size() : value_count(job, cube[i].variable)))
      throw InputError("a piece fixes what the job does not have");
  }
}

}  // namespace

CountingProblem restricted(CountingProblem problem, const Cube& cube) {
  for (const auto [variable, value] : cube)
    problem.formula.clauses.add({Literal(Variable{variable}, value == 1)});
  return problem;
}

void check_cube(const Job& job, const Cube& cube) {
  check_decisions(job, Factors(job), cube);
}

Sums solve_cube(const Job& job, const Cube& cube, const Budget& budget) {
  const Factors factors(job);
  check_decisions(job, factors, cube);
  if (factors.is_selected_by(cube))
    return sums_within(std::get<CountingProblem>(factors[cube[0].value]), {cube.begin() + 1, cube.end()},
                       budget);
  return std::visit([&](const auto& whole) { return sums_within(whole, cube, budget); }, job);
}

// Sorted, the leaves of a tree come in the order of a walk, in which each one dictates how the next begins.
void check_partition(const Job& job, std::vector<Cube> cubes) {
  std::ranges::sort(cubes);
  const Factors factors(job);
  Cube branch;
  bool covered = false;
  for (Cube& cube : cubes) {
    check_decisions(job, factors, cube);
    if (covered || !is_first_leaf(branch, cube)) {
      throw InputError("the pieces do not partition the job: some overlap, or one is missing");
    }
    branch = next_branch(job, factors, std::move(cube));
    covered = branch.empty();
  }
  if (!covered) throw InputError("the pieces do not partition the job: one is missing");
}

Sums join(const Job& job, const std::vector<Cube>& cubes, std::span<const Sums> sums) {
  if (cubes.size() != sums.size()) throw InputError("each piece needs its sums");
  check_partition(job, cubes);
  const Factors factors(job);
  // In a partition, either all cubes choose a factor or none does.
  const bool multiplies = factors.is_selected_by(cubes[0]);
  std::vector<Sums> by_factor(multiplies ? factors.size() : 1);
  for (std::size_t i = 0; i < cubes.size(); ++i) {
    Sums& own = by_factor[multiplies ? cubes[i][0].value : 0];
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
