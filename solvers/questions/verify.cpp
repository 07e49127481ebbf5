#include "bayesat/questions/verify.hpp"

#include <algorithm>
#include <stdexcept>

#include "bayesat/eliminate/eliminate.hpp"
#include "bayesat/engines/certificate.hpp"
#include "bayesat/engines/gate_comparison.hpp"
#include "bayesat/engines/options.hpp"
#include "bayesat/engines/routes.hpp"
#include "bayesat/formula/validate.hpp"
#include "bayesat/questions/cooper.hpp"
#include "bayesat/questions/sat.hpp"
#include "bayesat/search/search.hpp"

namespace bayesat::questions {
namespace {

/// Both engines are done with a formula this short before a thread has started.
constexpr std::size_t literals_worth_a_thread = 100;

/// Steps that may run at once write to different members. The counter has no delegate here, so its count owes
/// nothing to the network engine.
class VerifySteps {
 public:
  VerifySteps(const Formula& formula, const VerifyOptions& options)
      : formula_(formula),
        options_(options),
        gates_(options.vocabulary != nullptr ? options.vocabulary->gates : Lists<Literal>()),
        engines_(engines::options_without(options.without)) {
    if (!gates_.empty()) flattened_ = to_cnf(formula, gates_);
    result_.assignments = power_of_two(formula.variables - gates_.size());
    result_.models = {0, result_.assignments};
  }

  Verification run(const Budget& budget) {
    const engines::Routes routes{
        std::bind_front(&VerifySteps::count, this, false), std::bind_front(&VerifySteps::count, this, true),
        std::bind_front(&VerifySteps::confirm, this),      std::bind_front(&VerifySteps::build, this),
        std::bind_front(&VerifySteps::infer, this),        std::bind_front(&VerifySteps::replay, this)};
    const bool is_parallel = formula_.clauses.items().size() >= literals_worth_a_thread;
    try {
      if (engines::run_routes(routes, {options_.patience, is_parallel, options_.certifies}, budget)) {
        result_.checked_by = CheckedBy::replay;
        result_.probability = std::move(replayed_probability_);
      }
    } catch (const Stopped& stop) {
      throw stop.with(std::move(result_));
    }
    return {std::move(result_), std::move(objection_), options_.certifies ? std::move(certificate_) : ""};
  }

 private:
  const Formula& cnf() const { return flattened_ ? *flattened_ : formula_; }

  void count(bool certifies, const Budget& budget) {
    search::Options options = engines_.search;
    options.certifies = certifies;
    search::Result counted = search::count(cnf(), options, budget);
    Bounds& models = result_.models;
    models = {std::max(models.lower, counted.bounds.lower), std::min(models.upper, counted.bounds.upper)};
    if (models.lower > models.upper) throw std::logic_error("the counter contradicts its own bounds");
    if (counted.stopped) throw Stopped(*counted.stopped);
    if (certifies) certificate_ = engines::majsat_certificate(counted, ratio(1, 2) >> gates_.size());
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

  void replay(const Budget& budget, const std::function<void()>& pause) {
    budget.report("checking the certificate");
    // Should the replay run out of memory, inference can use the certificate's.
    const std::string used_once = options_.certifies ? "" : std::move(certificate_);
    const engines::Replayed replayed =
        engines::replay(formula_, gates_, options_.certifies ? certificate_ : used_once, [&] {
          pause();
          budget.check();
        });
    if (!replayed.models) {
      objection_ = "the checker refuses the counter's certificate: " + replayed.refusal;
    } else if (const auto difference =
                   engines::first_difference(formula_, gates_, cooper_.network, cooper_.output, budget)) {
      objection_ = "the network is not the formula's: " + *difference;
    } else {
      replayed_probability_ = ratio(*replayed.models, result_.assignments);
    }
  }

  const Formula& formula_;
  const VerifyOptions& options_;
  Lists<Literal> gates_;
  std::optional<Formula> flattened_;
  engines::Options engines_;
  reductions::CooperNetwork cooper_;
  PartialVerification result_;
  std::string certificate_;
  std::optional<Rational> replayed_probability_;
  std::optional<std::string> objection_;
};

}  // namespace

std::string_view inference_method(const PartialVerification& check) {
  if (check.checked_by == CheckedBy::replay)
    return "the checker's count, since the network equals the formula gate by gate";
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
  return VerifySteps(formula, options).run(budget);
}

}  // namespace bayesat::questions
