// GMP gives its allocator no way to report a failure, so ours throws through it. GMP's scratch space is then
// lost, and the number being computed is fit only to be destroyed, which is all that happens to it.
//
// One function needs more care. mpz_mul frees its result's old block before it asks for the new one, so after
// a failure the number still points to the old block, and its destructor frees it again. Each thread
// therefore frees a block one step late, and after a failure leaves that block to its owner.
#include "gmp_memory.hpp"

#include <gmp.h>

#include <cstdlib>
#include <new>
#include <utility>

namespace bayesat::python {
namespace {

struct DelayedFree {
  void* block = nullptr;

  ~DelayedFree() { replace(nullptr); }
  void replace(void* next) { std::free(std::exchange(block, next)); }
};

thread_local DelayedFree delayed;

void* or_throw(void* block) {
  if (block != nullptr) return block;
  delayed.block = nullptr;
  throw std::bad_alloc();
}

}  // namespace

void make_gmp_throw() {
  mp_set_memory_functions(
      [](std::size_t size) { return or_throw(std::malloc(size)); },
      [](void* block, std::size_t, std::size_t size) { return or_throw(std::realloc(block, size)); },
      [](void* block, std::size_t) { delayed.replace(block); });
}

}  // namespace bayesat::python
