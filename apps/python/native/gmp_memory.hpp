#pragma once

namespace bayesat::python {

/// From now on, an allocation that fails inside GMP throws std::bad_alloc, where it would abort the process.
void make_gmp_throw();

}  // namespace bayesat::python
