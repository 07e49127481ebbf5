#include "bayesat/lecture/balanced_majsat.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bayesat/generate/draw.hpp"
#include "bayesat/questions/count.hpp"

namespace bayesat::lecture {
namespace {

/// Some variables, with the assignments to them that their clauses have ruled out.
class ClauseGroup {
 public:
  explicit ClauseGroup(std::vector<Variable> variables)
      : variables_(std::move(variables)),
        ruled_out_(std::size_t{1} << variables_.size()),
        models_(ruled_out_.size()) {}

  std::size_t models() const { return models_; }

  std::vector<Literal> add_clause(Random& random, std::uint32_t width) {
    std::vector<Literal> clause;
    std::size_t others = ruled_out_.size() - 1, falsifying = 0;
    for (const std::uint64_t place : generate::random_subset(random, width, variables_.size())) {
      const bool sign = random.coin();
      clause.emplace_back(variables_[place], sign);
      others ^= std::size_t{1} << place;
      falsifying |= std::size_t{sign ? 0U : 1U} << place;
    }
    for (std::size_t rest = others;; rest = (rest - 1) & others) {
      if (!ruled_out_[falsifying | rest]) --models_;
      ruled_out_[falsifying | rest] = true;
      if (rest == 0) return clause;
    }
  }

 private:
  std::vector<Variable> variables_;
  std::vector<bool> ruled_out_;
  std::size_t models_;
};

/// No counter takes hundreds of wide clauses over many variables. Within disjoint groups, the count is a
/// product of truth tables, which the clauses together pass over less than once.
generate::GeneratedFormula balanced_in_groups(Random& random, std::uint32_t variables, std::uint32_t width,
                                              bool majority, const Budget& budget) {
  constexpr std::uint32_t largest_group = 24, most_groups = 16;
  generate::GeneratedFormula generated = generate::random_cnf(random, variables, 0, width);
  const std::uint32_t count = std::min({most_groups, (variables - 1) / largest_group + 1, variables / width});
  const std::uint32_t used = count * std::min(largest_group, variables / count);
  const std::vector<std::uint64_t> chosen = generate::random_subset(random, used, variables);
  std::vector<ClauseGroup> groups;
  for (std::uint32_t first = 0; first < count; ++first) {
    std::vector<Variable> members;
    for (std::uint32_t i = first; i < used; i += count) members.push_back(Variable(chosen[i]));
    groups.emplace_back(std::move(members));
  }
  const Integer half = power_of_two(used - 1);
  Integer models = 2 * half;
  while (models > half) {
    budget.check();
    ClauseGroup& group = groups[random.below(count)];
    const Integer elsewhere = models / group.models();
    const std::vector<Literal> clause = group.add_clause(random, width);
    if (majority && elsewhere * group.models() <= half) break;
    models = elsewhere * group.models();
    generated.formula.clauses.add(clause);
  }
  generated.models = models << (variables - used);
  return generated;
}

}  // namespace

generate::GeneratedFormula balanced_majsat(Random& random, std::uint32_t variables, std::uint32_t width,
                                           bool majority, const Budget& budget) {
  constexpr std::uint32_t widest = 20, widest_counted = 5;
  generate::require(width >= 1 && width <= widest, fmt::format("the width is between 1 and {}", widest));
  if (width > widest_counted) return balanced_in_groups(random, variables, width, majority, budget);
  Lists<Literal> drawn;
  const auto prefix = [&](std::size_t clauses) {
    while (drawn.size() < clauses)
      drawn.add(generate::random_cnf(random, variables, 1, width).formula.clauses[0]);
    CountingProblem problem{{variables, {}}};
    for (std::size_t i = 0; i < clauses; ++i) problem.formula.clauses.add(drawn[i]);
    const Integer models = questions::count(problem, {}, budget).value().get_num();
    return generate::GeneratedFormula{std::move(problem.formula), models};
  };
  generate::GeneratedFormula yes = prefix(0);
  std::optional<generate::GeneratedFormula> no;
  const auto length = [](const generate::GeneratedFormula& each) { return each.formula.clauses.size(); };
  while (!no || length(*no) > length(yes) + 1) {
    const std::size_t clauses = no ? (length(yes) + length(*no)) / 2 : length(yes) + 1 + (3U << width) / 4;
    generate::GeneratedFormula next = prefix(clauses);
    if (2 * *next.models > power_of_two(variables)) {
      yes = std::move(next);
    } else {
      no = std::move(next);
    }
  }
  return majority ? yes : *no;
}

}  // namespace bayesat::lecture
