#include <algorithm>
#include <filesystem>

#include "../../fuzz/read_anything.hpp"
#include "bayesat/base/random.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/paths.hpp"

namespace bayesat {
namespace {

std::vector<std::string> seeds() {
  std::vector<std::string> texts{
      "Cases\n0;\"1\";2\n2;NA;1\n", "-1.25e-3",
      "BAYES 1 2 1 1 0 2 .5 .5\n# bayesat v1 likelihood 0 1/2 3\n# bayesat v1 threshold above 1/2\n# bayesat "
      "v1 over 0\n"
      "# bayesat v1 query 0 1\n# bayesat v1 state-name 0 1 %41\n# bayesat v1 variable-name 0 a%20b\n"};
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(testing::source_path("tests/inputs"))) {
    if (entry.is_regular_file()) texts.push_back(read_input(entry.path()).text);
  }
  for (const Compression compression : {Compression::gzip, Compression::xz, Compression::bzip2}) {
    texts.push_back(compressed("p cnf 2 1\n1 2 0\n", compression));
  }
  std::ranges::sort(texts);
  return texts;
}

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

TEST_CASE("damaged files are refused or read soundly") {
  const std::vector<std::string> texts = seeds();
  Random random(4);
  int accepted = 0;
  for (int round = 0; round < 8000; ++round) {
    std::string text = texts[random.below(texts.size())];
    do {
      mutate(text, texts[random.below(texts.size())], random);
    } while (random.below(3) == 0);
    INFO(text);
    REQUIRE_NOTHROW(accepted += fuzz::read_anything(text) ? 1 : 0);
  }
  CHECK(accepted > 400);
}

}  // namespace bayesat
