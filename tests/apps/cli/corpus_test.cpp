// The command line against answers that were found elsewhere.
#include <fmt/core.h>

#include <cmath>
#include <filesystem>
#include <sstream>

#include "bayesat/number/decimal.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/paths.hpp"
#include "outcome.hpp"

namespace bayesat::testing {
namespace {

Words split(const std::string& whole, char separator) {
  Words parts;
  std::istringstream stream(whole);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

/// The rows under the header.
std::vector<Words> rows_of(const std::string& path) {
  std::vector<Words> rows;
  for (const std::string& line : split(content_of(path), '\n')) rows.push_back(split(line, '\t'));
  REQUIRE(rows.size() > 1);
  rows.erase(rows.begin());
  return rows;
}

std::string list_option(const std::string& option, const Json& states) {
  std::string word = option + "=,";
  for (const auto& [name, state] : states.as<Json::Object>())
    word += fmt::format("{}={},", name, text(state));
  return word;
}

/// The benchmark checks the larger networks as well.
bool is_small(const std::string& path) {
  return std::filesystem::file_size(path) < 8'000 && path.find("water") == std::string::npos;
}

}  // namespace

TEST_CASE("files as people write them give the clean file's result, or a message that names the cause") {
  for (const Words& row : rows_of(source_path("tests/inputs/expected.tsv"))) {
    const std::string &file = row[0], &command = row[1], &expected = row[4];
    CAPTURE(file);
    Words words{command, source_path("tests/inputs/" + file)};
    if (row[2] != "-") words.insert(words.end(), {"--exact", "--query", row[2]});
    if (row[3] != "-") words.insert(words.end(), {"--evidence", row[3]});
    if (expected == "refuse") {
      CHECK_THAT(refusal(words), Mentions(row[5]));
    } else {
      CHECK(text(answer(words)[command == "count" ? "count" : "exact"]) == expected);
    }
  }
}

TEST_CASE("public queries are answered digit for digit, and told from a threshold 10^-40 away") {
  const auto folder = corpus_path("networks/");
  if (!folder) return;
  std::size_t asked = 0;
  for (const std::string& line : split(content_of(*folder + "queries.jsonl"), '\n')) {
    const Json record = Json::parse(line);
    const std::string network = *folder + text(record["network"]);
    if (!is_small(network)) continue;
    ++asked;
    const auto ask = [&](const std::string& option) {
      return answer({"infer", network, list_option("--query", record["query"]),
                     list_option("--evidence", record["evidence"]), option});
    };
    CAPTURE(network, asked);
    const Rational exact = parse_rational(text(record["exact"]));
    CHECK(text(ask("--exact")["exact"]) == exact.get_str());
    const Json tie = ask("--threshold=" + exact.get_str());
    CHECK((tie["tie"] == Json(true) && tie["above"] == Json(false)));
    const Rational below = exact - ratio(1, power_of_ten(40));
    if (below >= 0) CHECK(ask("--threshold=" + below.get_str())["above"] == Json(true));
    const Json quick = ask("--threads=1");
    const Rational lower = parse_rational(text(quick["lower"])), upper = parse_rational(text(quick["upper"]));
    const Rational approx = parse_rational(text(quick["approx"]));
    CHECK((lower <= exact && exact <= upper && lower <= approx && approx <= upper));
  }
  CHECK(asked >= 40);
}

TEST_CASE("the published UAI results are reproduced") {
  const auto model = corpus_path(fmt::format("networks/uai/{}.uai", GENERATE("Promedus_24", "Pedigree_12")));
  if (!model) return;
  const Words words{"infer", *model, "--evidence-file", *model + ".evid"};
  std::string task;
  double published = 0;
  std::istringstream(content_of(*model + ".PR")) >> task >> published;
  CHECK(std::abs(std::stod(text(answer(words)["log10_pr"])) - published) < 1e-4);

  Words for_marginals = words;
  for_marginals.emplace_back("--marginals");
  const Json marginals = answer(for_marginals)["marginals"];
  std::istringstream results(content_of(*model + ".MAR"));
  std::size_t count = 0;
  results >> task >> count;
  REQUIRE(marginals.as<Json::Object>().size() == count);
  for (const auto& [variable, states] : marginals.as<Json::Object>()) {
    results >> count;
    for (const auto& [state, posterior] : states.as<Json::Object>()) {
      results >> published;
      CHECK(std::abs(std::stod(text(posterior["approx"])) - published) < 1e-5);
    }
  }
}

TEST_CASE("info gives the public networks' known structure") {
  const auto folder = corpus_path("networks/");
  if (!folder) return;
  for (const Words& row : rows_of(*folder + "structure.tsv")) {
    if (!is_small(*folder + row[0])) continue;
    const Json info = answer({"info", *folder + row[0]});
    CAPTURE(row[0]);
    CHECK(info["vertices"].dump() == row[1]);
    CHECK(info["edges"].dump() == row[2]);
    CHECK(parse_rational(text(info["average_blanket"])) == parse_rational(row[3]));
  }
}

}  // namespace bayesat::testing
