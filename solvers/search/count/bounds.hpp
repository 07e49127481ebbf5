// Proved bounds on a count that is not finished. A finished branch counts exactly, and each open component
// lies between what its clauses alone allow. Those intervals are added and multiplied up the search's stack
// just as the counts would be. A threshold that is not close is often decided long before the count is known.
#pragma once

#include <list>

#include "bayesat/search/count/count_builder.hpp"
#include "bayesat/search/tree/task.hpp"

namespace bayesat::search {

/// Both ends are included.
struct Interval {
  Integer lower;
  Integer upper;
};

Interval operator*(const Interval& left, const Interval& right);

/// From the clauses alone, in about linear time. The problem must be tidy.
Interval bounds_from_clauses(const Problem& problem);

/// Whatever the clauses are.
Interval bounds_from_weights(Problem problem);

/// From the branches that a paused search has finished, and the clauses of those that it has not.
template <Builder B>
Interval bounds_from_search(const Instance& instance, const std::list<Task<B>>& tasks);

/// Clauses that share no variable and have no hidden one, on which the upper bound rests. Short ones rule out
/// the most, so they are taken first.
std::vector<Clause> disjoint_clauses(const Problem& problem);

/// How many frames of a stack the bounds look into.
std::size_t frames_to_read(const Instance& instance, std::size_t depth);

}  // namespace bayesat::search
