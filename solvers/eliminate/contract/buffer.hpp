// Storage for tables. Touching a fresh page costs more than the arithmetic that fills it, so large blocks
// ask for huge pages and are used again.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace bayesat::eliminate {

class BufferPool;

/// Uninitialised doubles, which go back to their pool.
class Buffer {
 public:
  double* data() const { return block_.get(); }
  std::span<double> span() const { return {data(), size_}; }

 private:
  friend BufferPool;
  struct Return {
    BufferPool* pool;
    std::size_t capacity;
    void operator()(double* block) const;
  };

  std::unique_ptr<double, Return> block_;
  std::size_t size_ = 0;
};

/// For one thread. It must outlive its buffers.
class BufferPool {
 public:
  /// The most memory that the pool holds for each entry in use.
  static constexpr double bytes_per_entry = 12;

  BufferPool() = default;
  BufferPool(const BufferPool&) = delete;
  BufferPool& operator=(const BufferPool&) = delete;
  ~BufferPool() { release_idle(); }

  Buffer take(std::size_t size);

 private:
  friend Buffer;
  std::span<double> take_large(std::size_t size);
  void release_idle();

  std::vector<std::span<double>> idle_;
};

}  // namespace bayesat::eliminate
