// Proved bounds on a count that is not finished.
#pragma once

#include <list>

#include "bayesat/search/tree/instance.hpp"
#include "bayesat/search/tree/job.hpp"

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
Interval bounds_from_search(const Instance& instance, const std::list<Job>& jobs);

}  // namespace bayesat::search
