// The backbone: the literals that hold in every model. Each literal of one model is negated in turn, and the
// model repaired. A repair is local, so this takes far less than a solver call for each variable.
#include "bayesat/search/sat/witness.hpp"
#include "bayesat/search/simplify/simplify.hpp"

namespace bayesat::search {

std::size_t fix_backbone(Problem& problem, Allowance& allowance) {
  Propagator propagator(problem.formula, true);
  const auto may_continue = [&] {
    allowance.spend_up_to(propagator.steps());
    return allowance.remains();
  };
  Witness witness(problem.formula, propagator, may_continue);
  const Witness::Outcome first = witness.start();
  if (first == Witness::Outcome::none) {
    problem.refute();
    return 0;
  }

  std::vector<bool> varies(problem.formula.variables);
  for (std::uint32_t i = 0; may_continue() && first == Witness::Outcome::found && i < varies.size(); ++i) {
    const Literal literal = witness.model()[i];
    if (varies[i] || !propagator.is_open(literal)) continue;
    const Witness::Outcome outcome = witness.repair(propagator.decide(~literal));
    if (outcome == Witness::Outcome::none) propagator.fix(literal);
    for (const Variable variable : witness.changed()) varies[index(variable)] = true;
    propagator.backtrack(0);
  }
  for (const Literal literal : propagator.trail()) problem.formula.clauses.add({literal});
  return propagator.trail().size();
}

}  // namespace bayesat::search
