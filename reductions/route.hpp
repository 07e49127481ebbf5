// The map of reductions, and their composition along a shortest route.
#pragma once

#include "bayesat/base/budget.hpp"
#include "bayesat/reductions/steps.hpp"

namespace bayesat::reductions {

struct Step {
  Problem from;
  Problem to;
  std::string_view construction;
  std::string_view shows;
  Reduced (*apply)(Instance, const Settings&);
};

std::span<const Step> steps();

using Route = std::vector<const Step*>;

/// A route with the fewest steps, if there is any. From a problem to itself it is empty.
std::optional<Route> find_route(Problem from, Problem to);

/// The route for an instance. Unlike find_route(), it takes a MAJSAT question with gates, or with another
/// threshold, to a plain one. Throws InputError, with what can be reached, if there is none.
Route route_for(const Instance& source, Problem to);

/// Of a formula, its CNF's variables and clauses; of a network, its vertices and edges.
struct Size {
  std::size_t points = 0;
  std::size_t links = 0;
};

Size size_of(const Instance& instance);

struct Journey : Reduced {
  std::vector<Size> sizes;  ///< Of the source, and after each step.
};

/// Checks the budget between steps.
Journey follow(const Route& route, Instance source, const Settings& settings,
               const Budget& budget = Budget());

}  // namespace bayesat::reductions
