#include <fmt/core.h>

#include <sstream>

#include "bayesat/support/catch.hpp"
#include "bayesat/support/paths.hpp"
#include "outcome.hpp"

namespace bayesat::testing {
namespace {

std::string formula(const std::string& name) {
  return source_path("instances/formulas/" + name + ".cnf");
}

TEST_CASE("--explain adds its key, changes no other, and stays short for a large input") {
  const std::string student = source_path("instances/networks/student.bif");
  std::vector<Words> commands{
      {"infer", student, "--query", "D=1", "--likelihood", "M=0.8:0.2", "--threshold", "0.3"},
      {"dsep", student, "--x", "D", "--y", "P"},
      {"reduce", student, "--evidence", "G=1", "--threshold", "0.3", "--to", "majsat"},
      {"reduce", student, "--evidence", "G=1", "--to", "weighted-count"},
      {"verify", "--formula", "(a & b) | (c & !a)"}};
  for (const char* name : {"yes", "unsatisfiable", "one-above"}) {
    for (const char* command : {"verify", "count", "majsat"}) commands.push_back({command, formula(name)});
    commands.push_back({"reduce", formula(name), "--from", "unsat", "--to", "ti"});
  }
  for (Words& words : commands) {
    CAPTURE(words);
    words.emplace_back("--explain");
    Json::Object members = answer(words).as<Json::Object>();
    REQUIRE(members.back().first == "explanation");
    CHECK(members.back().second.as<Json::Array>().size() >= 2);
    CHECK(members.back().second.dump().size() < 20'000);
    members.pop_back();
    words.pop_back();
    if (words[0] != "reduce") CHECK(Json(members).dump() == answer(words).dump());
  }
}

TEST_CASE("an explained count is still in the competition's format") {
  std::istringstream lines(run({"count", formula("yes"), "--explain"}).out);
  int count = 0;
  for (std::string line; std::getline(lines, line); ++count)
    CHECK((line.starts_with("c ") || line == "s SATISFIABLE"));
  CHECK(count > 8);
}

TEST_CASE("verify's page stands alone, and keeps names as text") {
  const Scratch scratch;
  answer(
      {"verify", scratch.write("<b>.cnf", content_of(formula("yes"))), "--report", scratch.path("r.html")});
  const std::string page = content_of(scratch.path("r.html"));
  CHECK_THAT(page, Mentions("&lt;b&gt;.cnf") && Mentions("<svg") && Mentions("5/8 &gt; 1/2") &&
                       Mentions("(x1 ∨ x2 ∨ ¬x3)"));
  CHECK_THAT(page, !Mentions("<b>") && !Mentions("<script") && !Mentions("src=") && !Mentions("href="));
  answer({"verify", formula("one-above"), "--report", scratch.path("r.html")});
  CHECK_THAT(content_of(scratch.path("r.html")), Mentions("too large to draw"));
}

TEST_CASE("the tutorial's benchmark table is what info computes") {
  const auto folder = corpus_path("networks/bif/");
  if (!folder) return;
  const std::string tutorial = content_of(source_path("docs/lecture.md"));
  for (const std::string name :
       {"hailfinder", "hepar2", "win95pts", "pathfinder", "andes", "pigs", "munin"}) {
    const Json info = answer({"info", *folder + name + ".bif.gz"});
    const double blanket = Rational(text(info["average_blanket"])).get_d();
    CHECK_THAT(tutorial, Mentions(fmt::format("| {} | {} | {} | {:.2f} |", name, info["vertices"].dump(),
                                              info["edges"].dump(), blanket)));
  }
}

}  // namespace
}  // namespace bayesat::testing
