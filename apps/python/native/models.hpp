#pragma once

#include "values.hpp"

namespace bayesat::python {

/// The class `Model`, and the ways to make one.
void bind_models(nb::module_& module);

}  // namespace bayesat::python
