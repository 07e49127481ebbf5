// Tells ThreadSanitizer what a call into GMP does: it reads the numbers that it takes as const, and writes
// the others. cmake/threads.cmake sends every call through watched().
#pragma once

#include <gmp.h>

#include <type_traits>

// NOLINTBEGIN(bugprone-reserved-identifier): the sanitizer's own entry points.
extern "C" void __tsan_read8(const void* address);
extern "C" void __tsan_write8(void* address);
// NOLINTEND(bugprone-reserved-identifier)

namespace bayesat {

template <class Argument>
void note_access(Argument argument) {
  if constexpr (std::is_same_v<Argument, mpz_ptr>) {
    if (argument != nullptr) __tsan_write8(argument);
  } else if constexpr (std::is_same_v<Argument, mpz_srcptr>) {
    __tsan_read8(argument);
  } else if constexpr (std::is_same_v<Argument, mpq_ptr> || std::is_same_v<Argument, mpq_srcptr>) {
    note_access(mpq_numref(argument));
    note_access(mpq_denref(argument));
  }
}

template <class Result, class... Parameters>
Result watched(Result (*function)(Parameters...), std::type_identity_t<Parameters>... arguments) {
  (note_access(arguments), ...);
  return function(arguments...);
}

}  // namespace bayesat
