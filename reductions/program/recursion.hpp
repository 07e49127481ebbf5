// Notices that a recursion under branches on draws goes round in a circle.
//
// An argument steers if it can reach a test, an index or a parameter inside its def; a counter that is only
// returned does not. When a call's steering arguments range over the same values as those of a call around
// it, the reduction would do the same again for ever.
#pragma once

#include "bayesat/reductions/program/views.hpp"

namespace bayesat::reductions {

class RecursionWatch {
 public:
  explicit RecursionWatch(std::function<const View*(const program::Site&)> known)
      : known_(std::move(known)) {}

  /// Told of each branch on draws, and of how many enclose it.
  bool repeats(const program::Site& branch, std::size_t depth);

 private:
  const std::vector<std::uint32_t>& steering_slots(const program::Term& definition);
  std::vector<Entry> range_of(const program::Site& argument) const;

  std::function<const View*(const program::Site&)> known_;
  std::map<const program::Term*, std::vector<std::uint32_t>> steering_;
  /// The enclosing calls at each depth that is a power of two, as in Brent's search for a cycle.
  std::array<const program::Frame*, 64> marks_{};
};

}  // namespace bayesat::reductions
