// How often each variable has lately taken part in a conflict, with a heap of some of the variables by that
// measure (Moskewicz and others, 2001).
#pragma once

#include <cstdint>
#include <vector>

#include "bayesat/formula/literal.hpp"

namespace bayesat::search {

class Activity {
 public:
  explicit Activity(std::uint32_t variables) : scores_(variables), places_(variables, absent) {}

  /// A part in the latest conflict counts 1, and earlier ones count less and less.
  double operator[](Variable variable) const { return scores_[index(variable)] * unit_; }
  void bump(Variable variable);
  void decay();

  bool empty() const { return heap_.empty(); }
  void push(Variable variable);
  /// The most active variable in the heap.
  Variable pop();
  void clear();

 private:
  static constexpr std::uint32_t absent = ~std::uint32_t{0};

  void place(Variable variable, std::size_t position);
  void sift_up(Variable variable, std::size_t position);

  std::vector<double> scores_;
  double increment_ = 1;
  double unit_ = 1;  ///< The increment's reciprocal.
  std::vector<Variable> heap_;
  std::vector<std::uint32_t> places_;
};

}  // namespace bayesat::search
