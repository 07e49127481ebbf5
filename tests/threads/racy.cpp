// Two tasks that race on purpose. The tests pass only if ThreadSanitizer reports it.
#include <string_view>

#include "bayesat/base/workers.hpp"
#include "bayesat/number/exact.hpp"

int main(int count, char** words) {
  const std::string_view race = count > 1 ? words[1] : "";
  // With room to spare, so that GMP calls no allocator, which the sanitizer would see by itself.
  bayesat::Integer integer = bayesat::Integer(1) << 1000;
  bayesat::Rational rational = 1;
  integer = 1;
  int word = 0;
  bayesat::Workers(2).for_each(2, [&](std::size_t) {
    if (race == "word") ++word;
    if (race == "integer") integer += 1;
    if (race == "rational") mpq_inv(rational.get_mpq_t(), rational.get_mpq_t());
  });
}
