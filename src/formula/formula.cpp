#include "bayesat/formula/formula.hpp"

#include <algorithm>
#include <cassert>

namespace bayesat {

bool Formula::satisfied_by(const Assignment& assignment) const {
  assert(assignment.size() >= variables);
  const auto holds = [&](Literal literal) {
    return assignment[index(literal.variable())] == literal.is_positive();
  };
  return std::ranges::all_of(clauses, [&](Clause clause) { return std::ranges::any_of(clause, holds); });
}

}  // namespace bayesat
