// Parallel loops. oneTBB enters the project here and nowhere else.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace bayesat {

/// A team of at most `threads` threads, the caller's among them. None starts before a loop needs it.
class Workers {
 public:
  explicit Workers(unsigned threads);
  ~Workers();

  unsigned threads() const { return threads_; }

  /// Runs task(0) ... task(count - 1), and rethrows the first exception. Tasks may start loops of their own;
  /// a thread that waits for such a loop takes no task from outside it.
  void for_each(std::size_t count, const std::function<void(std::size_t)>& task) const;

 private:
  struct Arena;
  unsigned threads_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace bayesat
