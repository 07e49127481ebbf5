#include "bayesat/search/trace.hpp"

#include "bayesat/search/tree/team.hpp"

namespace bayesat::search {
namespace {

Literal renamed(Literal literal, const std::vector<Variable>& names) {
  return {names[index(literal.variable())], literal.is_positive()};
}

Lists<Literal> renamed(const Lists<Literal>& clauses, const std::vector<Variable>& names) {
  return Lists<Literal>::grouped(clauses.size(), [&](auto put) {
    for (std::size_t i = 0; i < clauses.size(); ++i) {
      for (const Literal literal : clauses[i]) put(i, renamed(literal, names));
    }
  });
}

}  // namespace

void Searcher::note_branch() {
  options_.events->push_back({Event::Kind::branch,
                              {splitter_.fixed().begin(), splitter_.fixed().end()},
                              {splitter_.freed().begin(), splitter_.freed().end()}});
}

void Searcher::note_refuted(const Frame& frame) {
  options_.events->push_back({Event::Kind::refuted, std::vector(is_root() ? 0 : 1, frame.second_literal)});
}

void Searcher::note_component(Event::Kind kind, Component component, const Tally& value) {
  std::vector<Variable> variables;
  for (const Block& block : instance_.incidence.variables_in(component)) {
    for_each_node(block.word, block.bits, [&](std::uint32_t node) { variables.push_back(Variable{node}); });
  }
  options_.events->push_back({.kind = kind,
                              .clauses = renamed(instance_.problem_of(component).formula.clauses, variables),
                              .value = value.value()});
}

void Searcher::note_end(const Tally& value) {
  options_.events->push_back({.kind = Event::Kind::end, .value = value.value()});
}

Trace trace(const CountingProblem& problem, const Budget& budget) {
  Scaled scaled = scale_to_integers({problem.formula, problem.weights ? &*problem.weights : nullptr,
                                     problem.shown ? &*problem.shown : nullptr});
  Tidied tidied;
  tidy(scaled.problem, budget, &tidied);
  Trace result{tidied.forced, tidied.freed, scaled.problem.scale, scaled.denominator};
  Integer count = 1;
  if (scaled.problem.formula.variables > 0) {
    Options options{.events = &result.events};
    options.disable(Technique::truth_tables);
    options.disable(Technique::learning);
    options.disable(Technique::pruning);
    Team team(std::move(scaled.problem), {}, options, 1, budget.memory());
    while (!team.finished()) team.run(std::uint64_t{1} << 30, budget);
    count = team.count();
  }
  result.count = ratio(result.factor * count, result.denominator);

  for (Event& event : result.events) {
    for (Literal& literal : event.literals) literal = renamed(literal, tidied.kept);
    for (Variable& variable : event.freed) variable = tidied.kept[index(variable)];
    event.clauses = renamed(event.clauses, tidied.kept);
  }
  return result;
}

}  // namespace bayesat::search
