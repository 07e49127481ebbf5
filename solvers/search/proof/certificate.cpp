#include "bayesat/search/proof/certificate.hpp"

#include "bayesat/search/count/bounds.hpp"

namespace bayesat::search {
namespace {

/// `names` holds, for each variable of the problem, the one that the certificate knows it as.
Script open_leaf(const Problem& problem, std::span<const Variable> names, Goal goal) {
  Script words;
  words << "open";
  if (goal == Goal::lower) return words;
  const std::vector<Clause> disjoint = disjoint_clauses(problem);
  words << std::ssize(disjoint);
  for (const Clause clause : disjoint) {
    for (const Literal literal : clause)
      words << Literal(names[index(literal.variable())], literal.is_positive());
    words << "0";
  }
  return words;
}

/// Completes the record of a paused search with an open leaf for all that is unfinished. It follows
/// bounds_from_search() step by step, so that the checker finds a bound that is at least as tight.
class Completion {
 public:
  Completion(Team<ProofBuilder>& team, Goal goal)
      : instance_(team.instance()),
        task_(team.tasks().front()),
        record_(team.builder().record()),
        goal_(goal) {}

  Record::NodeId root() {
    const std::size_t frames = frames_to_read(instance_, task_.depth);
    Record::NodeId above = frames < task_.depth ? open(task_.frames[frames].part) : Record::no_node;
    for (std::size_t i = frames; i-- > 0;) {
      const Frame<ProofBuilder>& frame = task_.frames[i];
      Record::NodeId sum = frame.sum.node;
      if (frame.stage != Stage::between) record_.add_branch(sum, current_branch(i, above), true);
      if (frame.stage != Stage::second) record_.add_branch(sum, unstarted_branch(i), true);
      above = sum;
    }
    return above;
  }

 private:
  Record::NodeId open(const Part& part) {
    const Component component = task_.component(part);
    return record_.add_leaf(
        open_leaf(instance_.problem_of(component), instance_.incidence.list_variables(component), goal_));
  }

  Record::Branch current_branch(std::size_t i, Record::NodeId above) {
    const bool is_top = i + 1 == task_.depth;
    Record::Branch branch = task_.frames[i].product.branch;
    branch.skips_rest = false;
    const auto add = [&](const Part& part, Record::NodeId node) {
      branch.factors.push_back({first_variable(task_.component(part)), node});
    };
    if (!is_top) add(task_.frames[i + 1].part, above);
    const std::size_t end = is_top ? task_.pending.size() : task_.frames[i + 1].pending_size;
    for (std::size_t next = task_.frames[i].pending_size; next < end; ++next)
      add(task_.pending[next], open(task_.pending[next]));
    return branch;
  }

  Record::Branch unstarted_branch(std::size_t i) {
    const Frame<ProofBuilder>& frame = task_.frames[i];
    if (i == 0) return {.factors = {{Variable{0}, open(frame.part)}}};
    const Component component = task_.component(frame.part);
    const std::vector<Variable> variables = instance_.incidence.list_variables(component);
    Problem rest = instance_.problem_of(component, frame.second_literal);
    rest.map.emplace(rest.formula.variables);
    tidy(rest, Budget({.memory = 0, .threads = 1}));
    Record::Branch branch{frame.second_literal};
    if (!rest.map) return branch;  // Propagation refutes it.
    std::vector<Variable> names;
    for (std::size_t place = 0; place < variables.size(); ++place) {
      const Fate::Kind fate = rest.map->fates()[place].kind;
      if (fate != Fate::Kind::fixed)
        (fate == Fate::Kind::free ? branch.free : names).push_back(variables[place]);
    }
    if (!names.empty()) branch.factors.push_back({names[0], record_.add_leaf(open_leaf(rest, names, goal_))});
    return branch;
  }

  const Instance& instance_;
  const Task<ProofBuilder>& task_;
  Record& record_;
  Goal goal_;
};

std::string steps_for(const Problem& problem, Record& record, Record::NodeId root, const Gates* gates,
                      const Budget& budget) {
  budget.report("writing the certificate");
  Script script;
  problem.history->write(script);
  record.write(script, root, gates, budget);
  return std::move(script).take();
}

}  // namespace

std::string certify(const Problem& problem, Goal goal, const Budget& budget) {
  Record record;
  Record::Branch whole;
  if (problem.formula.variables > 0) {
    std::vector<Variable> names;
    names.reserve(problem.formula.variables);
    for (std::uint32_t i = 0; i < problem.formula.variables; ++i) names.push_back(Variable{i});
    whole.factors.push_back({names[0], record.add_leaf(open_leaf(problem, names, goal))});
  }
  Record::NodeId root = Record::no_node;
  record.add_branch(root, whole, true);
  return steps_for(problem, record, root, nullptr, budget);
}

std::string certify(Team<ProofBuilder>& team, Goal goal, const Budget& budget) {
  const Record::NodeId root = team.finished() ? team.result().node : Completion(team, goal).root();
  return steps_for(team.instance().problem, team.builder().record(), root, &team.instance().gates, budget);
}

}  // namespace bayesat::search
