#include "bayesat/eliminate/inference.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "bayesat/base/disjoint_sets.hpp"
#include "bayesat/eliminate/contract/planner.hpp"
#include "bayesat/eliminate/evaluate.hpp"
#include "bayesat/eliminate/model/model.hpp"
#include "bayesat/eliminate/model/prepare.hpp"

namespace bayesat::eliminate {
namespace {

/// Only the factors that are connected to `variable`. The rest of the model is a constant to it.
Model component_of(const Model& model, Var variable) {
  DisjointSets connected(model.size());
  for (const auto clause : model.clauses) {
    for (const Lit member : clause) connected.unite(variable_of(clause[0]), variable_of(member));
  }
  for (const Potential& potential : model.potentials) {
    for (const Var member : potential.scope) connected.unite(potential.scope[0], member);
  }
  const auto inside = [&](Var member) { return connected.find(member) == connected.find(variable); };

  Model part{.own_tables = model.own_tables};
  for (Var member = 0; member < model.size(); ++member) {
    part.labels.add(inside(member) ? model.labels[member] : model.labels[member].first(1));
  }
  for (const auto clause : model.clauses) {
    if (inside(variable_of(clause[0]))) part.clauses.add(clause);
  }
  for (const Potential& potential : model.potentials) {
    if (inside(potential.scope[0])) part.potentials.push_back(potential);
  }
  return part;
}

constexpr double negligible_seconds = 0.001;

/// A model's value with each of several variables held in each of its states.
template <class Algebra>
class Joint {
 public:
  using Result = typename Algebra::Result;

  explicit Joint(const Context& context) : context_(context) {}

  /// A table for each asked variable, by its states in the model. `whole` is made from the same model and
  /// variables. Slices are added up, so they need their true scale; the whole's tables may share any factor.
  Tables<Result> weights(const Model& model, std::span<const Var> asked, WholeModel whole,
                         bool true_scale) const {
    const Algebra algebra(model, context_);
    const Result scale = true_scale || model.impossible() ? algebra.finish(Value(1)) : Result(1);
    if (std::ranges::all_of(asked, [&](Var variable) { return model.states(variable) == 1; }))
      return spread(model, asked, {{evaluate(model, std::move(whole), algebra, context_)}}, scale);

    const bool single = asked.size() == 1;
    const Subproblem& subproblem = whole.subproblem;
    const PricedPlan& priced = whole.plan(algebra.rates(subproblem), context_);
    context_.statistics.width = std::max(context_.statistics.width, priced.order.width);
    const double allowance = conditioning_seconds(subproblem, priced, context_.options);
    if (single ? allowance < negligible_seconds : std::isfinite(allowance)) {
      try {
        context_.budget.report("contracting");
        Tables<Value> tables = algebra.contract(subproblem, *priced.plan, context_);
        if (single) tables.insert(tables.begin(), std::vector<Value>(1));
        return spread(model, asked, tables, scale);
      } catch (const DoesNotFit&) {
        return by_slices(model, asked, slicing_variable(subproblem, priced));
      }
    }
    if (single) return by_slices(model, asked, asked.front());
    if (priced.within_reach()) return by_slices(model, asked, slicing_variable(subproblem, priced));
    Tables<Result> tables;
    for (const Var variable : asked)
      tables.push_back(
          std::move(weights(model, {&variable, 1}, WholeModel(model, {&variable, 1}), true).front()));
    return tables;
  }

 private:
  using Value = typename Algebra::Value;

  static Var slicing_variable(const Subproblem& subproblem, const PricedPlan& priced) {
    return subproblem.variables[best_slice(subproblem, priced.order, [](std::uint32_t) { return true; })];
  }

  /// `computed` has the model's value, which is a fixed variable's weight, and then each open variable's
  /// table.
  static Tables<Result> spread(const Model& model, std::span<const Var> asked, const Tables<Value>& computed,
                               const Result& scale) {
    Tables<Result> tables;
    std::size_t next = 1;
    for (const Var variable : asked) {
      tables.emplace_back();
      for (const Value& value : computed[model.states(variable) > 1 ? next++ : 0]) {
        tables.back().emplace_back(value) *= scale;
      }
    }
    return tables;
  }

  /// Each level of this recursion at least halves a table or fixes the one asked variable, so time runs out
  /// long before the stack does.
  Tables<Result> by_slices(const Model& model, std::span<const Var> asked, Var variable) const {
    Tables<Result> sums;
    for (const Var each : asked) sums.emplace_back(model.states(each));
    for (std::uint32_t state = 0; state < model.states(variable); ++state) {
      ++context_.statistics.branches;
      const Model part = slice(model, variable, state, context_.budget);
      if (part.impossible()) continue;
      const Tables<Result> tables = weights(part, asked, WholeModel(part, asked), true);
      for (std::size_t i = 0; i < asked.size(); ++i) {
        const auto labels = model.labels[asked[i]];
        for (std::uint32_t j = 0; j < part.states(asked[i]); ++j) {
          sums[i][std::ranges::lower_bound(labels, part.labels[asked[i]][j]) - labels.begin()] +=
              tables[i][j];
        }
      }
    }
    return sums;
  }

  const Context& context_;
};

/// A fraction is given unasked if it is forecast to take no longer than this.
constexpr double cheap_nanoseconds = 1.5e6;
/// Beyond these, the fraction of a pure count is long enough to cost more than its estimate.
constexpr std::size_t most_cheap_constants = 1000;
constexpr double most_cheap_bits = 50'000;

bool is_zero(const Estimate& value) {
  return value.is_zero();
}

bool is_zero(const Rational& value) {
  return value == 0;
}

}  // namespace

struct Inference::State {
  const Network& network;
  std::vector<Var> asked;
  Context context;
  Model model;
  std::optional<WholeModel> forecast;  ///< Made by exact_is_cheap(), and left for the next pass.
  bool estimated = false;
  bool known_possible = false;

  /// Of a contraction in doubles. Infinite if there is conditioning, whose cost is unknown.
  double multiply_adds() {
    if (estimated) return context.statistics.branches > 0 ? HUGE_VAL : context.statistics.multiply_adds;
    if (!forecast) forecast.emplace(model, asked);
    const PricedPlan& priced = forecast->plan(Approximate::rates(forecast->subproblem), context);
    return conditioning_seconds(forecast->subproblem, priced, context.options) > 0
               ? HUGE_VAL
               : priced.plan->cost.multiply_adds;
  }

  template <class Algebra>
  Tables<typename Algebra::Result> solve(const Model& part) {
    using Result = typename Algebra::Result;
    WholeModel whole = forecast ? *std::exchange(forecast, std::nullopt) : WholeModel(part, asked);
    if (asked.empty()) {
      const Algebra algebra(part, context);
      return {{algebra.finish(evaluate(part, std::move(whole), algebra, context))}};
    }
    const Tables<Result> weights = Joint<Algebra>(context).weights(part, asked, std::move(whole), false);
    Tables<Result> posteriors;
    Pacer pacer(context.budget);
    for (std::size_t i = 0; i < asked.size(); ++i) {
      std::vector<Result>& posterior = posteriors.emplace_back(network.nodes[asked[i]].state_count());
      Result total;
      std::size_t possible = 0;
      for (const Result& weight : weights[i]) {
        total += weight;
        possible += is_zero(weight) ? 0 : 1;
      }
      known_possible = possible > 0;
      for (std::size_t j = 0; j < weights[i].size(); ++j) {
        if (is_zero(weights[i][j])) continue;
        Result& entry = posterior[part.labels[asked[i]][j]];
        entry = possible == 1 ? Result(1) : Result(weights[i][j]) /= total;
        pacer.spend(1000);
      }
    }
    return posteriors;
  }
};

Inference::Inference(const Network& network, const Evidence& evidence, std::span<const Vertex> asked,
                     const Options& options, const Budget& budget)
    : state_(new State{network, {}, {options, budget}}) {
  for (const Vertex vertex : asked) state_->asked.push_back(index(vertex));
  budget.report("propagating");
  state_->model = simplify(lower(network, evidence, asked, budget), state_->asked, state_->context);
}

Inference::~Inference() = default;

Tables<Estimate> Inference::estimate() {
  state_->estimated = true;
  return state_->solve<Approximate>(state_->model);
}

Tables<Rational> Inference::exact() {
  // Long numbers repay more planning than doubles do.
  if (state_->forecast && !exact_is_cheap()) state_->forecast.reset();
  if (!state_->forecast && state_->known_possible && state_->asked.size() == 1) {
    return state_->solve<Exact>(component_of(state_->model, state_->asked.front()));
  }
  return state_->solve<Exact>(state_->model);
}

bool Inference::exact_is_cheap() const {
  const Model& model = state_->model;
  double bits = 0, cells = 0, answers = 1;
  for (const Potential& potential : model.potentials) cells += static_cast<double>(potential.cells.size());
  for (const Constant& constant : model.constants) bits += static_cast<double>(constant.power);
  // Pure logic under fair roots is a count, which conditioning finds as quickly as it finds an estimate.
  if (model.potentials.empty() && model.constants.size() < most_cheap_constants && bits < most_cheap_bits &&
      state_->asked.size() < 2)
    return true;

  const auto tables = static_cast<double>(model.potentials.size() + model.constants.size());
  bits += 16 * tables + static_cast<double>(state_->context.statistics.variables);
  for (const Var variable : state_->asked) answers += model.states(variable);
  // In nanoseconds. The first part needs no plan, and already rules out every large model.
  const double around = 4000 * tables + 30 * cells + answers * bits * (10 + bits / 200);
  return around < cheap_nanoseconds &&
         around + state_->multiply_adds() * (1 + bits / 200) < cheap_nanoseconds;
}

const Statistics& Inference::statistics() const {
  return state_->context.statistics;
}

}  // namespace bayesat::eliminate
