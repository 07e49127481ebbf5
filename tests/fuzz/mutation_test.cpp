// The quick fuzzer: seeded mutations, without libFuzzer's guidance.
#include "bayesat/base/random.hpp"
#include "bayesat/support/catch.hpp"
#include "targets/target.hpp"

namespace bayesat::fuzz {
namespace {

void mutate(std::string& text, const std::string& other, Random& random) {
  constexpr std::string_view pieces[] = {"0",    "1",  " ",          "\n",       "-",    "\"",     "\\",
                                         "/*",   "//", "%",          "(",        ")",    "}",      ";",
                                         "e-99", "/0", "4294967296", "<!-- -->", "\xE9", {"\0", 1}};
  const std::size_t place = random.below(text.size() + 1), length = random.between(1, random.coin() ? 2 : 40);
  switch (random.below(8)) {
    case 0:
      text.resize(place);
      break;
    case 1:
    case 2:
      text.erase(place, length);
      break;
    case 3:
      text.insert(place, other.substr(random.below(other.size()), length));
      break;
    case 4:
      text.insert(place, text.substr(place, length));
      break;
    default:
      text.replace(place, random.below(2), pieces[random.below(std::size(pieces))]);
  }
}

}  // namespace

TEST_CASE("every parser refuses damaged input or reads it soundly") {
  for (const Target& target : targets()) {
    CAPTURE(target.name);
    const Seeds& seeds = target.seeds;
    Random random(4);
    int accepted = 0;
    for (int round = 0; round < 800; ++round) {
      std::string text = seeds[random.below(seeds.size())];
      do {
        mutate(text, seeds[random.below(seeds.size())], random);
      } while (random.below(3) == 0);
      INFO(text);
      REQUIRE_NOTHROW(accepted += target.accepts(text) ? 1 : 0);
    }
    CHECK(accepted > 0);
  }
}

}  // namespace bayesat::fuzz
