#pragma once

#include <numeric>

#include "bayesat/eliminate/model/model.hpp"

namespace bayesat::eliminate {

/// Disjoint sets of variables.
class Groups {
 public:
  explicit Groups(std::size_t variables) : leaders_(variables) {
    std::iota(leaders_.begin(), leaders_.end(), 0);
  }

  Var leader(Var member) {
    while (leaders_[member] != member) member = leaders_[member] = leaders_[leaders_[member]];
    return member;
  }
  void join(Var a, Var b) { leaders_[leader(a)] = leader(b); }

 private:
  std::vector<Var> leaders_;
};

}  // namespace bayesat::eliminate
