#include "bayesat/search/sat/activity.hpp"

namespace bayesat::search {

/// Slower than a SAT solver's 0.95, since the scores also choose branches far from the latest conflict.
constexpr double activity_decay = 0.98;

void Activity::bump(Variable variable) {
  scores_[index(variable)] += increment_;
  if (places_[index(variable)] != absent) sift_up(variable, places_[index(variable)]);
}

void Activity::decay() {
  increment_ /= activity_decay;
  if (increment_ > 1e100) {
    for (double& score : scores_) score = score < 1 ? 0 : score / increment_;
    increment_ = 1;
  }
  unit_ = 1 / increment_;
}

void Activity::push(Variable variable) {
  if (places_[index(variable)] != absent) return;
  heap_.push_back(variable);
  sift_up(variable, heap_.size() - 1);
}

Variable Activity::pop() {
  const Variable top = heap_.front();
  // The gap sinks to a leaf, where the last variable fills it.
  std::size_t gap = 0;
  for (std::size_t child = 1; child < heap_.size(); gap = child, child = 2 * gap + 1) {
    const bool has_sibling = child + 1 < heap_.size();
    child += has_sibling && scores_[index(heap_[child + 1])] > scores_[index(heap_[child])] ? 1 : 0;
    place(heap_[child], gap);
  }
  const Variable last = heap_.back();
  heap_.pop_back();
  if (gap < heap_.size()) sift_up(last, gap);
  places_[index(top)] = absent;
  return top;
}

void Activity::clear() {
  for (const Variable variable : heap_) places_[index(variable)] = absent;
  heap_.clear();
}

void Activity::place(Variable variable, std::size_t position) {
  heap_[position] = variable;
  places_[index(variable)] = static_cast<std::uint32_t>(position);
}

void Activity::sift_up(Variable variable, std::size_t position) {
  while (position > 0 && scores_[index(heap_[(position - 1) / 2])] < scores_[index(variable)]) {
    place(heap_[(position - 1) / 2], position);
    position = (position - 1) / 2;
  }
  place(variable, position);
}

}  // namespace bayesat::search
