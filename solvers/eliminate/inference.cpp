#include "bayesat/eliminate/inference.hpp"

#include "bayesat/eliminate/evaluate.hpp"
#include "bayesat/eliminate/joint.hpp"
#include "bayesat/eliminate/model/component.hpp"
#include "bayesat/eliminate/model/lower.hpp"
#include "bayesat/eliminate/model/simplify.hpp"

namespace bayesat::eliminate {
namespace {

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
  bool estimated = false;
  bool known_possible = false;

  template <class Algebra>
  Tables<typename Algebra::Result> solve(const Model& part) {
    using Result = typename Algebra::Result;
    if (asked.empty()) {
      const Algebra algebra(part, context);
      return {{algebra.finish(evaluate(part, algebra, context))}};
    }
    const Tables<Result> weights = joint_weights<Algebra>(part, asked, context);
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
  if (state_->known_possible && state_->asked.size() == 1) {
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
  if (model.potentials.empty() && model.constants.size() < 1000 && bits < 50'000 && state_->asked.size() < 2)
    return true;
  if (!state_->estimated || state_->context.statistics.branches > 0) return false;

  const auto tables = static_cast<double>(model.potentials.size() + model.constants.size());
  bits += 16 * tables + static_cast<double>(state_->context.statistics.variables);
  for (const Var variable : state_->asked) answers += model.states(variable);
  const double nanoseconds = 4000 * tables + 30 * cells +
                             state_->context.statistics.multiply_adds * (1 + bits / 200) +
                             answers * bits * (10 + bits / 200);
  return nanoseconds < 1.5e6;
}

const Statistics& Inference::statistics() const {
  return state_->context.statistics;
}

}  // namespace bayesat::eliminate
