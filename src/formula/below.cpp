#include "bayesat/formula/below.hpp"

#include <fmt/core.h>

#include <cassert>

#include "bayesat/base/error.hpp"

namespace bayesat {
namespace {

void check_size(const std::vector<bool>& largest) {
  std::size_t ones = 0;
  std::size_t literals = 0;
  for (const bool one : largest) {
    ones += one ? 1 : 0;
    literals += one ? 0 : ones + 1;
  }
  if (literals > max_below_literals) {
    throw Stopped(
        StopReason::declined,
        fmt::format("comparing a number of {} binary digits would take {} literals; the limit is {}",
                    largest.size(), literals, max_below_literals));
  }
}

}  // namespace

// A number exceeds bound - 1 exactly when, at some 0 of bound - 1, it has a 1, and it has every 1 of
// bound - 1 before that.
void require_below(Formula& formula, std::span<const Literal> digits, const Integer& bound, Clause unless) {
  assert(bound >= 0 && bound <= power_of_two(digits.size()));
  if (bound == 0) return formula.clauses.add(unless);
  const Integer most = bound - 1;
  std::vector<bool> largest;
  for (std::size_t place = digits.size(); place-- > 0;)
    largest.push_back(mpz_tstbit(most.get_mpz_t(), place) != 0);
  check_size(largest);
  std::vector<Literal> clause(unless.begin(), unless.end());
  for (std::size_t i = 0; i < digits.size(); ++i) {
    clause.push_back(~digits[i]);
    if (largest[i]) continue;
    formula.clauses.add(clause);
    clause.pop_back();
  }
}

}  // namespace bayesat
