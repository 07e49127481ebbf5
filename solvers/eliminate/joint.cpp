#include "bayesat/eliminate/joint.hpp"

#include <algorithm>
#include <cmath>

#include "bayesat/eliminate/evaluate.hpp"
#include "bayesat/eliminate/model/propagate.hpp"

namespace bayesat::eliminate {
namespace {

constexpr double negligible_seconds = 0.001;

template <class Algebra>
class Joint {
 public:
  using Result = typename Algebra::Result;

  explicit Joint(const Context& context) : context_(context) {}

  /// Slices are added up, so they need their true scale; the whole does not.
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

}  // namespace

template <class Algebra>
Tables<typename Algebra::Result> joint_weights(const Model& model, std::span<const Var> asked,
                                               WholeModel whole, const Context& context) {
  return Joint<Algebra>(context).weights(model, asked, std::move(whole), false);
}

template Tables<Estimate> joint_weights<Approximate>(const Model&, std::span<const Var>, WholeModel,
                                                     const Context&);
template Tables<Rational> joint_weights<Exact>(const Model&, std::span<const Var>, WholeModel,
                                               const Context&);

}  // namespace bayesat::eliminate
