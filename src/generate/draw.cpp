#include "bayesat/generate/draw.hpp"

#include <set>

#include "bayesat/base/error.hpp"

namespace bayesat::generate {

void require(bool condition, const std::string& complaint) {
  if (!condition) throw InputError(complaint);
}

Integer random_below(Random& random, const Integer& bound) {
  const std::size_t bits = bit_length(bound - 1);
  std::vector<std::uint64_t> words((bits + 63) / 64);
  Integer number;
  do {
    for (std::uint64_t& word : words) word = random.next();
    mpz_import(number.get_mpz_t(), words.size(), -1, sizeof(std::uint64_t), 0, 0, words.data());
    number >>= 64 * words.size() - bits;
  } while (number >= bound);
  return number;
}

// Floyd's sampling: one draw for each member.
std::vector<std::uint64_t> random_subset(Random& random, std::uint64_t count, std::uint64_t bound) {
  std::set<std::uint64_t> members;
  for (std::uint64_t largest = bound - count; largest < bound; ++largest) {
    if (!members.insert(random.below(largest + 1)).second) members.insert(largest);
  }
  return {members.begin(), members.end()};
}

}  // namespace bayesat::generate
