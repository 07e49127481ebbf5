#include "bayesat/questions/verify.hpp"

#include <algorithm>

#include "bayesat/eliminate/eliminate.hpp"
#include "bayesat/engines/options.hpp"
#include "bayesat/engines/routes.hpp"
#include "bayesat/formula/validate.hpp"
#include "bayesat/questions/cooper.hpp"
#include "bayesat/questions/sat.hpp"
#include "bayesat/reductions/weighted_encoding.hpp"
#include "bayesat/search/search.hpp"

namespace bayesat::questions {
namespace {

/// Both engines are done with a formula this short before a thread has started.
constexpr std::size_t literals_worth_a_thread = 100;

/// The steps of the two routes, which write to different members of the result. The counter has no delegate
/// here, so its count owes nothing to the network engine.
class VerifySteps {
 public:
  VerifySteps(const Formula& formula, const VerifyOptions& options, PartialVerification& result)
      : formula_(formula),
        options_(options),
        engines_(engines::options_without(options.without)),
        result_(result) {
    const std::size_t gates = options.vocabulary != nullptr ? options.vocabulary->gates.size() : 0;
    if (gates > 0) flattened_ = to_cnf(formula, options.vocabulary->gates);
    result_.assignments = power_of_two(formula.variables - gates);
    result_.models = {0, result_.assignments};
  }

  engines::Routes routes() {
    return {std::bind_front(&VerifySteps::count, this), std::bind_front(&VerifySteps::confirm, this),
            std::bind_front(&VerifySteps::build, this), std::bind_front(&VerifySteps::infer, this),
            std::bind_front(&VerifySteps::fall_back, this)};
  }

 private:
  const Formula& cnf() const { return flattened_ ? *flattened_ : formula_; }

  void count(const Budget& budget) {
    const search::Result counted = search::count(cnf(), engines_.search, budget);
    result_.models = counted.bounds;
    if (!counted.stopped) return;
    result_.models.upper = std::min(counted.bounds.upper, Rational(result_.assignments));
    throw Stopped(*counted.stopped);
  }

  void confirm(const Budget& budget) { result_.satisfiable = find_model(cnf(), budget).has_value(); }

  void build(const Budget& budget) {
    cooper_ = cooper_network(formula_, {.shape = options_.shape, .vocabulary = options_.vocabulary}, budget);
    result_.vertices = cooper_.network.size();
    for (const Node& node : cooper_.network.nodes) result_.edges += node.parents.size();
  }

  void infer(const Budget& budget) {
    eliminate::Statistics work;
    result_.probability =
        eliminate::probability(cooper_.network, cooper_.evidence(), engines_.eliminate, budget, &work);
    result_.inference.entries = {{"open_variables", work.variables},
                                 {"open_factors", work.factors},
                                 {"width", work.width},
                                 {"branches", work.branches},
                                 {"eliminations", work.contractions}};
  }

  void fall_back(StopReason why_not_inferred, const Budget& budget) {
    result_.fallback = why_not_inferred;
    const auto encoding = reductions::weighted_encoding(cooper_.network, cooper_.evidence());
    result_.probability = search::count(encoding.problem, engines_.search, budget).value();
  }

  const Formula& formula_;
  std::optional<Formula> flattened_;
  const VerifyOptions& options_;
  engines::Options engines_;
  reductions::CooperNetwork cooper_;
  PartialVerification& result_;
};

}  // namespace

std::string_view inference_method(const PartialVerification& check) {
  if (check.fallback) return "search on the network's weighted encoding";
  const bool conditioned = check.inference["branches"] > 0;
  // With no variable left open, the engine still "eliminates" once, to multiply the constants.
  if (check.inference["eliminations"] == 0 || check.inference["open_variables"] == 0)
    return conditioned ? "conditioning on the network" : "simplification of the network alone";
  return conditioned ? "conditioning and variable elimination on the network"
                     : "variable elimination on the network";
}

Verification verify(const Formula& formula, const VerifyOptions& options, const Budget& budget) {
  validate(formula, options.vocabulary);
  if (options.patience && !(*options.patience >= 0))
    throw InputError("the patience must be at least 0 seconds");
  PartialVerification result;
  VerifySteps steps(formula, options, result);
  const bool parallel = formula.clauses.items().size() >= literals_worth_a_thread;
  try {
    engines::run_routes(steps.routes(), options.patience, parallel, budget);
  } catch (const Stopped& stop) {
    throw stop.with(std::move(result));
  }
  return {std::move(result)};
}

}  // namespace bayesat::questions
