#include "bayesat/eliminate/contract/buffer.hpp"

#include <sys/mman.h>

#include <new>

namespace bayesat::eliminate {
namespace {

constexpr std::size_t huge_page = (std::size_t{2} << 20) / sizeof(double);
constexpr std::size_t smallest_large = huge_page / 4 * 3;

}  // namespace

void Buffer::Return::operator()(double* block) const {
  if (capacity < smallest_large) {
    delete[] block;
  } else {
    pool->idle_.emplace_back(block, capacity);
  }
}

Buffer BufferPool::take(std::size_t size) {
  const std::span<double> block =
      size < smallest_large ? std::span(new double[size], size) : take_large(size);
  Buffer buffer;
  buffer.block_ = {block.data(), Buffer::Return{this, block.size()}};
  buffer.size_ = size;
  return buffer;
}

std::span<double> BufferPool::take_large(std::size_t size) {
  const std::size_t capacity = (size + huge_page - 1) / huge_page * huge_page;
  for (auto idle = idle_.begin(); idle != idle_.end(); ++idle) {
    if (idle->size() < capacity || idle->size() > capacity / 2 * 3) continue;
    const std::span<double> block = *idle;
    idle_.erase(idle);
    return block;
  }
  release_idle();
  void* const pages =
      mmap(nullptr, capacity * sizeof(double), PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (pages == MAP_FAILED) throw std::bad_alloc();
  madvise(pages, capacity * sizeof(double), MADV_HUGEPAGE);
  return {static_cast<double*>(pages), capacity};
}

void BufferPool::release_idle() {
  for (const std::span<double> block : idle_) munmap(block.data(), block.size_bytes());
  idle_.clear();
}

}  // namespace bayesat::eliminate
