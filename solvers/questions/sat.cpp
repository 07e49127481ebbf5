#include "bayesat/questions/sat.hpp"

#include <stdexcept>

#include "bayesat/formula/validate.hpp"
#include "bayesat/sat/sat.hpp"

namespace bayesat::questions {
namespace {

void confirm(const Formula& formula, const Assignment& model) {
  if (!formula.satisfied_by(model)) throw std::logic_error("MiniSat's model does not satisfy the formula");
}

}  // namespace

std::optional<Assignment> find_model(const Formula& formula, const Budget& budget) {
  validate(formula);
  std::optional<Assignment> model = sat::solve(formula, budget);
  if (model) confirm(formula, *model);
  return model;
}

ModelListing list_models(const Formula& formula, std::optional<std::uint64_t> limit,
                         const std::function<void(const Assignment&)>& visit, const Budget& budget) {
  validate(formula);
  if (!visit) throw InputError("list_models needs a function to give the models to");
  ModelListing listing;
  const auto pass_on = [&](const Assignment& model) {
    confirm(formula, model);
    listing.complete = listing.listed != limit;
    if (listing.complete) {
      visit(model);
      ++listing.listed;
    }
    return listing.complete;
  };
  sat::for_each_model(formula, pass_on, budget);
  return listing;
}

}  // namespace bayesat::questions
