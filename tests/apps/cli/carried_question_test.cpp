// What each command makes of the question that a reduced network carries.
#include "bayesat/support/catch.hpp"
#include "outcome.hpp"

namespace bayesat::testing {
namespace {

/// Reduces (x1 or x2), whose three models each have probability 1/4.
std::string reduced_disjunction(const Scratch& scratch, const Words& route) {
  const std::string path = scratch.path("reduced.bif");
  Words words{"reduce", scratch.write("or.cnf", "p cnf 2 1\n1 2 0\n"), "-o", path};
  words.insert(words.end(), route.begin(), route.end());
  REQUIRE(run(words).exit == 0);
  return path;
}

}  // namespace

TEST_CASE("marginals, cases and mpe all use the evidence that a file carries") {
  const Scratch scratch;
  const std::string file =
      reduced_disjunction(scratch, GENERATE(Words{"--to", "sti"}, Words{"--from", "sat", "--to", "mpe"},
                                            Words{"--over", "1", "--to", "map"}));
  for (const char* engine : {"eliminate", "search"}) {
    const Json posteriors = answer({"infer", file, "--marginals", "--exact", "--engine", engine});
    CHECK(text(posteriors["marginals"]["x1"]["true"]["exact"]) == "2/3");
  }
  const Json cases = answer({"infer", file, "--exact", "--cases", scratch.write("c.csv", "x1\nfalse\n")});
  CHECK(text(cases["cases"].as<Json::Array>()[0]["exact"]) == "1/4");
  CHECK(text(answer({"mpe", file})["assignment"]["x2"]) == "true");
  // Evidence in the options replaces it.
  const Json typed = answer({"infer", file, "--marginals", "--exact", "--evidence", "x2=false"});
  CHECK(text(typed["marginals"]["x1"]["true"]["exact"]) == "1/2");
}

TEST_CASE("a threshold on a maximum is not applied to any other number") {
  const Scratch scratch;
  const std::string file = reduced_disjunction(scratch, {"--over", "1", "--to", "map"});
  const std::string cases = scratch.write("c.csv", "x1\nfalse\n");
  CHECK(answer({"map", file})["above"] == Json(true));
  CHECK_THAT(run({"infer", file, "--cases", cases}).out, Mentions("exact") && !Mentions("above"));
  CHECK_THAT(run({"infer", file, "--cases", cases, "--threshold", "0.1"}).out, Mentions("above"));
  CHECK_THAT(run({"mpe", file}).out, Mentions("Joint") && !Mentions("Verdict"));
  CHECK_THAT(refusal({"mpe", file, "--or-equal"}), Mentions("--threshold"));
}

TEST_CASE("no option passes over a carried question in silence") {
  const Scratch scratch;
  const std::string file = reduced_disjunction(scratch, {"--over", "1", "--to", "map"});
  CHECK_THAT(refusal({"infer", file, "--check"}), Mentions("maximum"));
  CHECK_THAT(refusal({"infer", file, "--engine", "search"}), Mentions("maximum"));
  CHECK_THAT(run({"map", file, "--over", "x2"}).err, Mentions("formula=true"));
  CHECK_THAT(run({"infer", file, "--query", "x2=true"}).err, Mentions("formula=true"));
  CHECK(run({"map", file, "--over", "x2", "--evidence", "formula=true"}).err.empty());
}

}  // namespace bayesat::testing
