#pragma once

#include "values.hpp"

namespace bayesat::python {

/// The class `Job`, which `bayesat.distributed` schedules.
void bind_jobs(nb::module_& module);

}  // namespace bayesat::python
