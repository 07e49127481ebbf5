#include "bayesat/search/simplify/simplify.hpp"

#include <algorithm>
#include <array>
#include <map>

#include "bayesat/formula/nesting.hpp"

namespace bayesat::search {
namespace {

constexpr std::size_t widest_unnested = 24;
constexpr std::size_t widest_lone = 128;
constexpr std::size_t widest_kept = 4096;
constexpr std::size_t gate_inputs = 8;

struct Pass {
  Technique technique;
  void (*apply)(Problem&, Allowance&);
};

constexpr std::array passes{
    Pass{Technique::equivalences, merge_equivalences},
    Pass{Technique::definitions, eliminate_variables},
    Pass{Technique::backbone, fix_backbone},
    Pass{Technique::vivification, drop_transitive_implications},
    Pass{Technique::vivification, vivify},
};

/// A new variable that is the disjunction of `inputs`.
Literal define_or(Problem& problem, Clause inputs, Lists<Literal>& clauses) {
  const auto is_hidden = [&](Literal input) { return problem.is_hidden(input.variable()); };
  const Literal output = positive(problem.add_variable(std::ranges::any_of(inputs, is_hidden)));
  std::vector<Literal> some_input(inputs.begin(), inputs.end());
  some_input.push_back(~output);
  clauses.add(some_input);
  for (const Literal input : inputs) clauses.add({~input, output});
  return output;
}

}  // namespace

bool simplify(Problem& problem, const Options& options, std::uint64_t steps, const Budget& budget) {
  std::array<std::uint64_t, passes.size()> spent{};
  std::array<bool, passes.size()> is_done{};  // No other technique changes the backbone.
  for (std::size_t before = 2 * problem.size(); 100 * problem.size() < 97 * before;) {
    before = problem.size();
    for (std::size_t i = 0; i < passes.size() && problem.formula.variables > 0; ++i) {
      if (!options.uses(passes[i].technique) || is_done[i]) continue;
      Allowance allowance(steps - spent[i], budget);
      passes[i].apply(problem, allowance);
      tidy(problem, budget);
      spent[i] += allowance.spent();
      is_done[i] = passes[i].technique == Technique::backbone || spent[i] >= steps;
    }
  }
  return std::ranges::max(spent) < steps;
}

std::optional<Problem> with_nested_clauses_chained(const Problem& problem) {
  Lists<Literal> wide;
  for (const Clause clause : problem.formula.clauses) {
    if (clause.size() > widest_unnested) wide.add(clause);
  }
  if (2 * wide.items().size() < problem.size()) return std::nullopt;
  Problem chained = problem;
  Lists<Literal> clauses;
  for (const Clause clause : problem.formula.clauses) {
    if (clause.size() <= widest_unnested) clauses.add(clause);
  }
  std::map<std::vector<Literal>, Literal> links;
  std::vector<Literal> open;
  for (const Clause clause : with_common_beginnings(wide, problem.formula.variables)) {
    open.clear();
    for (const Literal literal : clause) {
      if (open.size() == gate_inputs) {
        auto link = links.find(open);
        if (link == links.end()) link = links.emplace(open, define_or(chained, open, clauses)).first;
        open.assign(1, link->second);
      }
      open.push_back(literal);
    }
    clauses.add(open);
    if (3 * clauses.items().size() > 2 * problem.size()) return std::nullopt;
  }
  chained.formula.clauses = std::move(clauses);
  return chained;
}

void split_wide_clauses(Problem& problem) {
  // Wide clauses that overlap heavily are a clique however they are written, and trees would only hide that.
  std::size_t wide_literals = 0;
  for (const Clause clause : problem.formula.clauses)
    wide_literals += clause.size() > widest_lone ? clause.size() : 0;
  const std::size_t widest =
      wide_literals <= 4 * std::size_t{problem.formula.variables} ? widest_lone : widest_kept;
  const auto is_wide = [&](Clause clause) { return clause.size() > widest; };
  if (std::ranges::none_of(problem.formula.clauses, is_wide)) return;
  Lists<Literal> clauses;
  std::vector<Literal> outputs;
  for (const Clause clause : problem.formula.clauses) {
    outputs.assign(clause.begin(), clause.end());
    Clause rest = outputs;
    for (std::size_t first = 0; is_wide(clause) && rest.size() > gate_inputs;) {
      const Literal output = define_or(problem, rest.first(gate_inputs), clauses);
      outputs.push_back(output);
      rest = Clause(outputs).subspan(first += gate_inputs);
    }
    clauses.add(rest);
  }
  problem.formula.clauses = std::move(clauses);
}

}  // namespace bayesat::search
