// Satisfiability. Each model is checked against the formula before it is handed out.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "bayesat/base/budget.hpp"
#include "bayesat/formula/formula.hpp"

namespace bayesat::questions {

/// A model, if there is one.
std::optional<Assignment> find_model(const Formula& formula, const Budget& budget = Budget());

struct ModelListing {
  std::uint64_t listed = 0;
  bool complete = true;  ///< False if there is a model beyond the limit.
};

/// Visits the models as they are found, at most `limit` of them. Those visited before a stop are models too.
ModelListing list_models(const Formula& formula, std::optional<std::uint64_t> limit,
                         const std::function<void(const Assignment&)>& visit,
                         const Budget& budget = Budget());

}  // namespace bayesat::questions
