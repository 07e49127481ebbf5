#include "bayesat/program/deep.hpp"

#include <pthread.h>

#include <exception>
#include <new>

namespace bayesat::program {
namespace {

#ifdef __SANITIZE_THREAD__
// ThreadSanitizer cannot record more than 65,535 calls on one stack.
constexpr std::size_t segment_bytes = std::size_t{4} << 20;
#else
// AddressSanitizer cannot follow an exception through more than 64 MiB of one stack.
constexpr std::size_t segment_bytes = std::size_t{32} << 20;
#endif
// For library calls between two checks, GMP's temporaries above all.
constexpr std::size_t spare_bytes = std::size_t{2} << 20;

struct Segment {
  const std::function<void()>& work;
  std::exception_ptr failure;
};

void* enter(void* argument) {
  auto& segment = *static_cast<Segment*>(argument);
  stack_floor = reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) - segment_bytes + spare_bytes;
  try {
    segment.work();
  } catch (...) {
    segment.failure = std::current_exception();
  }
  return nullptr;
}

}  // namespace

void run_on_new_stack(const std::function<void()>& work) {
  Segment segment{work, {}};
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, segment_bytes);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, enter, &segment);
  pthread_attr_destroy(&attributes);
  if (error != 0) throw std::bad_alloc();
  pthread_join(thread, nullptr);
  if (segment.failure) std::rethrow_exception(segment.failure);
}

}  // namespace bayesat::program
