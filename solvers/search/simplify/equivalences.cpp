// The graph of binary clauses. Literals on a cycle are equal, so one stands for all and carries the product
// of their weights.
#include <algorithm>

#include "bayesat/search/simplify/simplify.hpp"

namespace bayesat::search {
namespace {

/// Visits the literals that `root` reaches and that are not yet `seen`, each after those that it implies.
template <class Visit>
void depth_first(const Lists<Literal>& implied, Literal root, std::vector<bool>& seen,
                 std::vector<std::pair<Literal, std::uint32_t>>& path, Visit visit) {
  const auto enter = [&](Literal literal) {
    if (!seen[literal.code()]) path.emplace_back(literal, 0);
    seen[literal.code()] = true;
  };
  for (enter(root); !path.empty();) {
    auto& [literal, followed] = path.back();
    if (followed < implied[literal.code()].size()) {
      enter(implied[literal.code()][followed++]);
    } else {
      visit(literal);
      path.pop_back();
    }
  }
}

/// Cycles apart, each literal comes after those that it implies.
std::vector<Literal> consequences_first(const Lists<Literal>& implied) {
  std::vector<Literal> order;
  std::vector<bool> seen(implied.size());
  std::vector<std::pair<Literal, std::uint32_t>> path;
  for (std::uint32_t code = 0; code < implied.size(); ++code) {
    depth_first(implied, Literal::from_code(code), seen, path, [&](Literal done) { order.push_back(done); });
  }
  return order;
}

/// For each literal, the one that stands for its cycle: the first that is shown, if any is. This is
/// Kosaraju's algorithm, in which negation reverses the graph.
std::vector<Literal> representatives(const Problem& problem) {
  const Lists<Literal> implied = implications(problem.formula);
  const std::vector<Literal> order = consequences_first(implied);
  std::vector<Literal> result(implied.size());
  std::vector<bool> seen(implied.size());
  std::vector<std::pair<Literal, std::uint32_t>> path;
  std::vector<Literal> cycle;
  for (auto root = order.rbegin(); root != order.rend(); ++root) {
    cycle.clear();
    depth_first(implied, ~*root, seen, path, [&](Literal member) { cycle.push_back(member); });
    const auto first = std::ranges::min_element(
        cycle, {}, [&](Literal member) { return std::pair(problem.is_hidden(member.variable()), member); });
    for (const Literal member : cycle) result[member.code()] = *first;
  }
  return result;
}

}  // namespace

void merge_equivalences(Problem& problem, Allowance& allowance) {
  allowance.spend(4 * problem.size());
  const std::vector<Literal> representative = representatives(problem);
  for (std::uint32_t code = 0; code < representative.size(); ++code) {
    if (representative[code] == representative[code ^ 1]) return problem.refute();
    if (representative[code].code() == code) continue;
    problem.hidden[code / 2] = true;
    if (problem.weights.empty()) continue;
    problem.weights[representative[code].code()] *= problem.weights[code];
    problem.weights[code] = 1;
  }
  Lists<Literal> clauses;
  std::vector<Literal> literals;
  for (const Clause clause : problem.formula.clauses) {
    literals.clear();
    for (const Literal literal : clause) literals.push_back(representative[literal.code()]);
    clauses.add(literals);
  }
  problem.formula.clauses = std::move(clauses);
}

}  // namespace bayesat::search
