// Union-find with path halving. A set is named by its lowest member, so that a pass over the members in
// ascending order meets each set's representative first.
#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace bayesat {

class DisjointSets {
 public:
  /// Each of 0 ... size - 1 alone.
  explicit DisjointSets(std::size_t size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

  std::uint32_t find(std::uint32_t member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  /// Whether the two were in different sets.
  bool unite(std::uint32_t a, std::uint32_t b) {
    a = find(a);
    b = find(b);
    parents_[std::max(a, b)] = std::min(a, b);
    return a != b;
  }

  /// Puts a member alone again. The rest of its set may not be used until they are reset too.
  void reset(std::uint32_t member) { parents_[member] = member; }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace bayesat
