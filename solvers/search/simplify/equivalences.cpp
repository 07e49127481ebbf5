// Equivalent literals. A binary clause is two implications, and so two edges in a graph of literals. Literals
// that reach each other, a strongly connected component, are equal in every model. So one of them stands for
// all, and carries the product of their weights. If a literal equals its negation, there is no model.
#include <algorithm>
#include <tuple>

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

/// For each literal, the one that stands for its cycle: shown if possible, and then frozen if possible. This
/// is Kosaraju's algorithm, in which negation reverses the graph.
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
    const auto first = std::ranges::min_element(cycle, {}, [&](Literal member) {
      return std::tuple(problem.is_hidden(member.variable()), !problem.is_frozen(member.variable()), member);
    });
    for (const Literal member : cycle) result[member.code()] = *first;
  }
  return result;
}

void record_merges(History& history, const std::vector<Literal>& representative) {
  const auto classes = Lists<Literal>::grouped(representative.size() / 2, [&](auto put) {
    for (std::uint32_t code = 0; code < representative.size(); ++code) {
      const Literal leader = representative[code];
      if (leader.is_positive() && leader.code() != code)
        put(index(leader.variable()), Literal::from_code(code));
    }
  });
  if (classes.items().empty()) return;
  Script script;
  script.step("merge");
  for (std::uint32_t leader = 0; leader < classes.size(); ++leader) {
    if (!classes[leader].empty()) script.step("") << Variable{leader} << classes[leader];
  }
  history.record(std::move(script << "0"));
}

}  // namespace

std::size_t merge_equivalences(Problem& problem, Allowance& allowance) {
  allowance.spend(4 * problem.size());
  std::vector<Literal> representative = representatives(problem);
  for (std::uint32_t code = 0; code < representative.size(); code += 2) {
    if (representative[code] != representative[code + 1]) continue;
    // The literal implies its negation, and that implies the literal again.
    Lists<Literal> contradiction;
    contradiction.add({Literal::from_code(code)});
    contradiction.add({});
    problem.exchange_clauses(std::move(contradiction));
    return 0;
  }
  if (problem.history) record_merges(*problem.history, representative);
  std::size_t merged = 0;
  for (std::uint32_t code = 0; code < representative.size(); ++code) {
    const Literal literal = Literal::from_code(code);
    // Only a frozen variable may stand for one, which otherwise keeps the clauses that tie it to the others.
    if (problem.is_frozen(literal.variable()) && !problem.is_frozen(representative[code].variable()))
      representative[code] = literal;
    if (representative[code] == literal) continue;
    if (literal.is_positive()) {
      problem.remove(literal.variable(), Fate::Kind::equal, representative[code]);
      ++merged;
    }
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
  return merged;
}

}  // namespace bayesat::search
