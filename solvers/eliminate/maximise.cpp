// Floating point does the searching, and integers only settle what it cannot. A forward and a backward pass
// give the best value under each state, and a state goes when that is provably below the best of all. What is
// left, often a single state of each vertex, is solved exactly.
//
// Summing before maximising can make a plan far wider. Then we branch on a maximised variable instead, and
// bound each branch by a plan that ignores that rule (Park and Darwiche, 2003).
#include "bayesat/eliminate/maximise.hpp"

#include <algorithm>
#include <numeric>

#include "bayesat/eliminate/algebra.hpp"
#include "bayesat/eliminate/evaluate.hpp"
#include "bayesat/eliminate/model/prepare.hpp"

namespace bayesat::eliminate {
namespace {

constexpr std::size_t most_candidates = 4;
constexpr std::size_t deepest_branching = 200;
/// A MAP over more variables than this seldom has a strict plan that fits, so the search for one is brief.
constexpr std::size_t many_maximised = 40;
constexpr double strict_planning_seconds = 0.005;
/// A plan this quick is simply run. On tables, where conditioning prunes little, so is a far slower one.
constexpr double quick_seconds = 0.02, affordable_seconds_on_tables = 100;
/// Branching pays when its bound is this many times cheaper than the strict plan.
constexpr double gain_to_branch = 4;

class Search {
 public:
  Search(std::span<const Var> over, const Context& context) : over_(over), context_(context) {}

  Maximum run(const Model& model) {
    explore(model, 0);
    settle();
    return std::move(best_);
  }

 private:
  struct Candidate {
    Model model;
    Estimate value;
  };

  void explore(const Model& model, std::size_t depth) {
    if (model.impossible()) return;
    const Approximate algebra(model, context_);
    const Subproblem subproblem = SubproblemBuilder(model).whole();
    Wanted wanted{std::vector(subproblem.variables.size(), Role::summed)};
    for (const Var variable : over_) {
      if (model.states(variable) == 1) continue;
      wanted.marginals.push_back(position_in(subproblem, variable));
      wanted.roles[wanted.marginals.back()] = Role::maximised;
    }
    const bool mixed = !wanted.marginals.empty() && wanted.marginals.size() < subproblem.variables.size();
    wanted.only_if_it_fits = wanted.marginals.size() > many_maximised && mixed;
    const PricedPlan strict = make_plan(subproblem, wanted, Approximate::rates(subproblem),
                                        mixed ? strict_planning_seconds : first_effort(subproblem), context_);
    const bool affordable = conditioning_seconds(subproblem, strict, context_.options) <
                            (subproblem.mostly_tables() ? affordable_seconds_on_tables : quick_seconds);
    if (wanted.marginals.empty() && !affordable) return solve_exactly(model);
    const std::uint32_t pivot = best_slice(subproblem, strict.order, [&](std::uint32_t variable) {
      return wanted.roles[variable] == Role::maximised;
    });
    const bool may_branch = depth < deepest_branching && subproblem.mostly_tables();
    try {
      if (mixed && may_branch && (!affordable || strict.seconds > quick_seconds)) {
        Wanted relaxed{wanted.roles, {}, true};
        relaxed.roles[pivot] = Role::kept;
        const PricedPlan loose = make_plan(subproblem, relaxed, Approximate::rates(subproblem),
                                           first_effort(subproblem), context_);
        if (loose.plan && (!affordable || strict.seconds > gain_to_branch * loose.seconds)) {
          return branch(model, subproblem.variables[pivot],
                        algebra.contract(subproblem, *loose.plan, context_).front(), depth);
        }
      }
      if (affordable)
        return narrow(model, subproblem, wanted, algebra.contract(subproblem, *strict.plan, context_));
    } catch (const DoesNotFit&) {
      return solve_exactly(model);
    }
    if (!may_branch || !strict.within_reach()) return solve_exactly(model);
    for (std::uint32_t state = 0; state < subproblem.graph.states[pivot]; ++state) {
      explore(slice(model, subproblem.variables[pivot], state, context_.budget), depth + 1);
    }
  }

  void branch(const Model& model, Var variable, std::vector<Estimate> bounds, std::size_t depth) {
    const Estimate constant = estimate_constant(model);
    for (Estimate& bound : bounds) bound *= constant;
    std::vector<std::uint32_t> states(bounds.size());
    std::iota(states.begin(), states.end(), 0);
    std::ranges::stable_sort(
        states, [&](std::uint32_t a, std::uint32_t b) { return bounds[b].seems_below(bounds[a]); });
    for (const std::uint32_t state : states) {
      if (bounds[state].is_zero() || bounds[state].surely_below(reached_)) continue;
      explore(slice(model, variable, state, context_.budget), depth + 1);
    }
  }

  /// `tables` has the best value, and then each maximised variable's best by state.
  void narrow(const Model& model, const Subproblem& subproblem, const Wanted& wanted,
              const Tables<Estimate>& tables) {
    Estimate value = tables[0][0];
    value *= estimate_constant(model);
    if (value.is_zero() || value.surely_below(reached_)) return;
    reached_.raise_to(value);
    std::vector<Exclusion> excluded;
    for (std::size_t i = 0; i < wanted.marginals.size(); ++i) {
      for (std::uint32_t state = 0; state < tables[i + 1].size(); ++state) {
        if (tables[i + 1][state].surely_below(tables[0][0]))
          excluded.push_back({subproblem.variables[wanted.marginals[i]], state});
      }
    }
    std::erase_if(candidates_,
                  [&](const Candidate& candidate) { return candidate.value.surely_below(reached_); });
    candidates_.push_back({propagate(model, excluded, context_.budget), value});
    if (candidates_.size() > most_candidates) settle();
  }

  void settle() {
    for (const Candidate& candidate : candidates_) solve_exactly(candidate.model);
    candidates_.clear();
  }

  void solve_exactly(const Model& plain) {
    const Model model = Maximal::marked(plain, over_);
    const Maximal algebra(model, plain.potentials.size(), context_);
    WholeModel whole(model);
    whole.wanted = wanted_by(algebra, whole.subproblem);
    const Best best = evaluate(model, std::move(whole), algebra, context_);
    Maximum found{{}, algebra.finish(best)};
    if (found.joint == 0 || found.joint < best_.joint) return;
    auto choice = best.choices.begin();
    for (const Var variable : over_) {
      const bool listed = choice != best.choices.end() && choice->variable == variable;
      found.states.push_back(
          {Vertex{variable}, State{model.labels[variable][listed ? (choice++)->state : 0]}});
    }
    if (found.joint > best_.joint || std::ranges::lexicographical_compare(found.states, best_.states, {},
                                                                          &Finding::state, &Finding::state)) {
      best_ = std::move(found);
      reached_.raise_to(Estimate(best_.joint));
    }
  }

  std::span<const Var> over_;
  const Context& context_;
  Estimate reached_;  ///< The value of some answer, so no worse one needs a look.
  std::vector<Candidate> candidates_;
  Maximum best_;
};

}  // namespace

Maximum maximise(const Network& network, const Evidence& evidence, std::span<const Vertex> over,
                 const Options& options, const Budget& budget) {
  std::vector<Var> variables;
  for (const Vertex vertex : over) variables.push_back(index(vertex));
  std::ranges::sort(variables);
  variables.erase(std::ranges::unique(variables).begin(), variables.end());
  const Context context(options, budget);
  return Search(variables, context).run(simplify(lower(network, evidence, over, budget), variables, context));
}

}  // namespace bayesat::eliminate
