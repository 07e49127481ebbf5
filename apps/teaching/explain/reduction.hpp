#pragma once

#include "bayesat/reductions/route.hpp"
#include "bayesat/teaching/explain/explanation.hpp"

namespace bayesat::teaching {

/// Why a step keeps the answer.
std::string_view argument_for(const reductions::Step& step);

/// Whether explain_route() would show the instance, and so needs it.
bool is_worth_showing(const reductions::Instance& instance);

/// Takes the route's steps again one at a time, and shows each instance for as long as they are small.
Explanation explain_route(const reductions::Route& route, std::optional<reductions::Instance> source,
                          const reductions::Settings& settings);

}  // namespace bayesat::teaching
