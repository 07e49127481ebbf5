#pragma once

#include "values.hpp"

namespace bayesat::python {

/// Formulas from lists of clauses, and back.
void bind_formulas(nb::module_& module);

}  // namespace bayesat::python
