#include "bayesat/eliminate/inference.hpp"

#include <cmath>
#include <utility>

#include "bayesat/eliminate/evaluate.hpp"
#include "bayesat/eliminate/joint.hpp"
#include "bayesat/eliminate/model/component.hpp"
#include "bayesat/eliminate/model/lower.hpp"
#include "bayesat/eliminate/model/simplify.hpp"

namespace bayesat::eliminate {
namespace {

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
    const Tables<Result> weights = joint_weights<Algebra>(part, asked, std::move(whole), context);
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
