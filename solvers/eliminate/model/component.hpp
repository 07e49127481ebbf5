#pragma once

#include "bayesat/eliminate/model/model.hpp"

namespace bayesat::eliminate {

/// Only the factors that are connected to `variable`. The rest of the model is a constant to it.
Model component_of(const Model& model, Var variable);

}  // namespace bayesat::eliminate
