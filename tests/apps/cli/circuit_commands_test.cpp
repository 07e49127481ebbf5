#include <filesystem>

#include "bayesat/support/catch.hpp"
#include "bayesat/support/paths.hpp"
#include "process.hpp"

namespace bayesat::testing {

TEST_CASE("count takes assumptions by name and by number, with every engine") {
  const std::string bicycle = source_path("instances/configuration/bicycle.cnf");
  for (const char* engine : {"auto", "eliminate", "enumerate"}) {
    CHECK(text(answer({"count", bicycle, "--assume", "-4", "--assume", "motor", "--engine",
                       engine})["count"]) == "2");
    CHECK(text(answer(
              {"count", "--formula", "a | (b & !c)", "--assume", "!a", "--engine", engine})["count"]) == "1");
  }
  CHECK_THAT(refusal({"count", bicycle, "--assume", "0"}), Mentions("numbered from 1"));
  CHECK_THAT(refusal({"count", "--formula", "x2 | x10", "--assume", "x1"}), Mentions("no variable 'x1'"));
}

TEST_CASE("marginals are listed for the shown variables, by name or else by number") {
  const Scratch scratch;
  const std::string file = scratch.write("f.cnf", "c 1 a\np cnf 3 2\nc p show 1 3 0\n1 2 0\n-2 3 0\n");
  CHECK(answer({"count", file, "--marginals"})["marginals"].dump() ==
        R"({"a": {"count": "2", "share": "2/3"}, "3": {"count": "2", "share": "2/3"}})");
  CHECK_THAT(refusal({"count", file, "--marginals", "--engine", "enumerate"}), Mentions("--engine"));
  CHECK_THAT(shell("$bayesat count a.cnf b.cnf --marginals").err, Mentions("one file"));
}

TEST_CASE("compile and sample need an output, and leave none when they are stopped") {
  const Scratch scratch;
  const std::string file = scratch.write("f.cnf", "p cnf 2 2\n1 0\n-1 0\n");
  CHECK_THAT(refusal({"compile", file}), Mentions("--output"));
  CHECK_THAT(refusal({"sample", file, "--samples", "1"}), Mentions("--output"));
  CHECK_THAT(refusal({"compile", file, "-o", file}), Mentions("destroy the input"));
  CHECK(answer({"compile", file, "-o", scratch.path("f.nnf")}).dump() ==
        R"({"count": "0", "nodes": 2, "edges": 1})");
  CHECK(content_of(scratch.path("f.nnf")) == "o 1 0\nf 2 0\n1 2 0\n");
  const Words endless{"sample",
                      "--formula",
                      "a | b",
                      "--samples",
                      "1000000000000000",
                      "--time-limit",
                      "0.01",
                      "-o",
                      scratch.path("out.csv")};
  CHECK(answer(endless, 3)["samples"].is_null());
  CHECK_FALSE(std::filesystem::exists(scratch.path("out.csv")));
}

TEST_CASE("a factor is refused by every question about variables") {
  const Scratch scratch;
  const std::string file = scratch.write("f.cnf", "p cnf 2 1\n1 2 0\nc MUST MULTIPLY BY 6 0\n");
  for (const Words& words :
       {Words{"count", file, "--assume", "1"}, Words{"count", file, "--marginals"},
        Words{"compile", file, "-o", "-"}, Words{"sample", file, "--samples", "1", "-o", "-"}})
    CHECK_THAT(refusal(words), Mentions("factor"));
}

}  // namespace bayesat::testing
