// Seeded randomness that is the same on every platform, which the standard distributions are not.
// The generator is SplitMix64 (Steele, Lea and Flood, 2014).
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace bayesat {

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed) {}

  std::uint64_t next() {
    std::uint64_t bits = state_ += 0x9e3779b97f4a7c15;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
    return bits ^ (bits >> 31);
  }

  /// Exactly uniform in [0, bound).
  template <class Unsigned>
  Unsigned below(Unsigned bound) {
    const auto wide = static_cast<std::uint64_t>(bound);
    const std::uint64_t surplus = (0 - wide) % wide;
    std::uint64_t bits = next();
    while (bits < surplus) bits = next();
    return static_cast<Unsigned>(bits % wide);
  }

  /// Uniform in [low, high].
  std::uint32_t between(std::uint32_t low, std::uint32_t high) { return low + below(high - low + 1); }
  bool coin() { return (next() & 1) != 0; }
  /// Uniform in [0, 1).
  double unit() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  template <class Range>
  void shuffle(Range& range) {
    for (std::size_t size = range.size(); size > 1; --size) std::swap(range[size - 1], range[below(size)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace bayesat
