// For assertions: what the component cache's keys rest on.
#pragma once

#include "bayesat/search/sat/propagator.hpp"
#include "bayesat/search/tree/incidence.hpp"

namespace bayesat::search {

/// Whether the component's key says which formula the assignment has left of it. A large one is not examined.
bool key_is_faithful(Component component, const Incidence& incidence, const Propagator& propagator);

}  // namespace bayesat::search
