// What this process may use of the machine.
#pragma once

#include <cstddef>

namespace bayesat {

/// The least of the physical memory, the limits of the process's cgroups, and its own resource limits.
std::size_t available_memory();

/// The memory that the process holds now. It allocates nothing, so it works when memory has run out.
std::size_t resident_bytes();

/// The cores that the process may run on.
unsigned available_cores();

}  // namespace bayesat
