// Wide clauses. A clause joins all its variables to each other, so one wide clause makes a narrow formula
// look wide, and a branch shortens it by only one literal. A new variable that is defined as the OR of a few
// of its literals can stand for them. A defined variable has one value in each model, so the count stays the
// same.
#include <algorithm>
#include <map>

#include "bayesat/formula/nesting.hpp"
#include "bayesat/formula/wide_clause.hpp"
#include "bayesat/search/simplify/simplify.hpp"

namespace bayesat::search {
namespace {

/// A clause is split past this width if few others overlap it, as in a configuration model's "one of these".
constexpr std::size_t widest_lone = 128;
/// "Few" means that the average variable is in no more of them than this.
constexpr std::size_t most_overlap = 4;
/// Past this width it is split regardless, since the search's tables grow with the square of the width.
constexpr std::size_t widest_kept = 4096;
constexpr std::size_t gate_inputs = 8;

/// A new variable that is the disjunction of `inputs`.
Literal define_or(Problem& problem, Clause inputs, Lists<Literal>& clauses) {
  const auto is_hidden = [&](Literal input) { return problem.is_hidden(input.variable()); };
  const Literal output = positive(problem.add_variable(std::ranges::any_of(inputs, is_hidden)));
  if (problem.history) problem.history->record(std::move(Script().step("name") << inputs));
  std::vector<Literal> some_input(inputs.begin(), inputs.end());
  some_input.push_back(~output);
  clauses.add(some_input);
  for (const Literal input : inputs) clauses.add({~input, output});
  return output;
}

}  // namespace

std::optional<Problem> with_nested_clauses_chained(const Problem& problem) {
  Lists<Literal> wide;
  for (const Clause clause : problem.formula.clauses) {
    if (clause.size() > widest_narrow_clause) wide.add(clause);
  }
  // Only a formula that is mostly wide clauses can become much shorter.
  if (2 * wide.items().size() < problem.size()) return std::nullopt;
  Problem chained = problem;
  Lists<Literal> clauses;
  for (const Clause clause : problem.formula.clauses) {
    if (clause.size() <= widest_narrow_clause) clauses.add(clause);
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
  chained.exchange_clauses(std::move(clauses));
  return chained;
}

std::size_t split_wide_clauses(Problem& problem) {
  // Wide clauses that overlap heavily are a clique however they are written, and trees would only hide that.
  std::size_t wide_literals = 0;
  for (const Clause clause : problem.formula.clauses)
    wide_literals += clause.size() > widest_lone ? clause.size() : 0;
  const std::size_t widest =
      wide_literals <= most_overlap * problem.formula.variables ? widest_lone : widest_kept;
  const auto is_wide = [&](Clause clause) { return clause.size() > widest; };
  const std::size_t split = std::ranges::count_if(problem.formula.clauses, is_wide);
  if (split == 0) return 0;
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
  problem.exchange_clauses(std::move(clauses));
  return split;
}

}  // namespace bayesat::search
