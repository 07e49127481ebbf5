// Recursion as deep as a program asks for, on a stack that grows.
//
// A story of 100,000 steps is a chain of 100,000 nested demands. Explicit stacks would turn every evaluator
// inside out, so instead each recursive function starts with
//
//     if (stack_is_low()) return on_new_stack([&] { return same_call(); });
//
// and goes on in a further segment. Depth is then bounded by the language's own limits, whatever the size of
// the caller's stack or of a sanitizer's frames.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <type_traits>

namespace bayesat::program {

/// Where this thread's segment runs out. A thread that is on no segment has no room at all.
inline constinit thread_local std::uintptr_t stack_floor = UINTPTR_MAX;

inline bool stack_is_low() {
  return reinterpret_cast<std::uintptr_t>(__builtin_frame_address(0)) < stack_floor;
}

/// Runs `work` on a new segment, waits for it, and rethrows what it throws.
void run_on_new_stack(const std::function<void()>& work);

template <class Work>
[[gnu::noinline, gnu::cold]] auto on_new_stack(Work work) {
  using Result = decltype(work());
  if constexpr (std::is_void_v<Result>) {
    run_on_new_stack(work);
  } else {
    std::optional<Result> result;
    run_on_new_stack([&] { result.emplace(work()); });
    return Result(std::move(*result));
  }
}

}  // namespace bayesat::program
