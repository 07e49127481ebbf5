#include "bayesat/eliminate/model/simplify.hpp"

#include <algorithm>

#include "bayesat/eliminate/model/clause_set.hpp"
#include "bayesat/eliminate/model/propagate.hpp"
#include "bayesat/eliminate/model/trail.hpp"

namespace bayesat::eliminate {
namespace {

/// Probing is quadratic on long chains of implications, so it stops after about 15 ms.
constexpr std::size_t most_probing_steps = 3'000'000;
constexpr int most_rounds = 4;

/// Tries each state in turn, and keeps out those from which propagation alone reaches a zero.
std::vector<Exclusion> refuted_states(const Model& model, const Budget& budget) {
  Trail trail(model);
  std::vector<Exclusion> refuted;
  std::size_t steps = 0;
  Pacer pacer(budget);
  for (Var variable = 0; variable < model.size() && steps < most_probing_steps; ++variable) {
    for (std::uint32_t state = 0; state < 2 && model.states(variable) == 2 && trail.is_open(variable);
         ++state) {
      const std::size_t before = trail.size();
      const bool possible = trail.assume(variable, state);
      trail.undo_to(before);
      const std::size_t taken = trail.take_steps();
      steps += taken;
      pacer.spend(taken);
      if (possible) continue;
      refuted.push_back({variable, state});
      if (!trail.assume(variable, 1 - state)) return refuted;
    }
  }
  return refuted;
}

/// Returns whether anything changed.
bool rewrite_clauses(Model& model, std::span<const Var> kept, const Budget& budget) {
  std::vector<bool> frozen(model.size());
  for (const Var variable : kept) frozen[variable] = true;
  for (const Var variable : model.inner_gates) frozen[variable] = true;
  for (const Potential& potential : model.potentials) {
    for (const Var variable : potential.scope) frozen[variable] = true;
  }
  ClauseSet clauses(model, budget);
  const std::vector<bool> gone = clauses.reduce(frozen);
  if (!clauses.changed()) return false;
  model.clauses = clauses.take();
  Lists<std::uint32_t> labels;
  for (Var variable = 0; variable < model.size(); ++variable) {
    labels.add(gone[variable] ? model.labels[variable].first(1) : model.labels[variable]);
  }
  model.labels = std::move(labels);
  return true;
}

}  // namespace

Model simplify(Model model, std::span<const Var> kept, const Context& context) {
  for (int round = 0; round < most_rounds && context.options.simplify && !model.clauses.empty(); ++round) {
    const std::vector<Exclusion> refuted = refuted_states(model, context.budget);
    if (!refuted.empty()) {
      model = propagate(model, refuted, context.budget);
    } else if (round > 1) {
      break;
    }
    if (!rewrite_clauses(model, kept, context.budget)) break;
    model = propagate(model, {}, context.budget);
  }
  context.statistics.factors = model.clauses.size() + model.potentials.size();
  context.statistics.variables = static_cast<std::size_t>(
      std::ranges::count_if(model.labels, [](auto labels) { return labels.size() > 1; }));
  return model;
}

}  // namespace bayesat::eliminate
