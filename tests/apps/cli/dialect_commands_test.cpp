// What the commands make of a file's factor, XOR lines and names, and of a graph's roles.
#include "bayesat/support/catch.hpp"
#include "outcome.hpp"

namespace bayesat::testing {

TEST_CASE("a factor reaches every count, and is refused where it has no meaning") {
  const Scratch scratch;
  const std::string file = scratch.write("f.cnf", "p cnf 2 1\n1 2 0\nc MUST MULTIPLY BY 20 0\n");
  for (const char* engine : {"search", "eliminate", "enumerate"})
    CHECK(text(answer({"count", file, "--engine", engine})["count"]) == "60");
  answer({"convert", file, "-o", scratch.path("g.cnf")});
  CHECK(text(answer({"count", scratch.path("g.cnf")})["count"]) == "60");
  CHECK(answer({"sat", file}, 10)["model"].as<Json::Array>().size() == 2);
  for (const Words& words : {Words{"majsat", file}, {"verify", file}, {"sat", file, "--all"}})
    CHECK_THAT(refusal(words), Mentions("factor"));
}

TEST_CASE("a formula with a long XOR line has only its declared variables") {
  const Scratch scratch;
  const std::string clauses = "p cnf 8 2\n1 2 0\nx1 2 3 4 5 6 7 8 0\n";
  const std::string file = scratch.write("f.cnf", clauses);
  CHECK(text(answer({"count", file})["count"]) == "96");
  CHECK(text(answer({"verify", file})["probability"]) == "3/8");
  CHECK(answer({"majsat", file, "--threshold", "0.37"})["majority"] == Json(true));
  CHECK(answer({"sat", file, "--all"}, 10)["listed"] == Json(96));
  CHECK(text(answer({"count", scratch.write("p.cnf", clauses + "c p show 1 2 0\n")})["count"]) == "3");
}

TEST_CASE("convert keeps the names of variables") {
  const Scratch scratch;
  answer({"convert", "--formula", "rain | wet", "-o", scratch.path("a.cnf")});
  answer({"convert", scratch.path("a.cnf"), "-o", scratch.path("b.cnf")});
  CHECK(content_of(scratch.path("b.cnf")) == "c 1 rain\nc 2 wet\np cnf 2 1\n1 2 0\n");
}

TEST_CASE("the graph commands heed latent, selected and adjusted vertices") {
  const auto separated = [](Words words) {
    words.insert(words.begin(), {"dsep", "--x", "A", "--y", "C"});
    return answer(words)["separated"].as<bool>();
  };
  CHECK_FALSE(separated({"S [selected]; A -> S <- C"}));
  CHECK(separated({"A <-> B <-> C"}));
  CHECK(answer({"dsep", "A <-> B <-> C", "--x", "A", "--y", "C", "--given", "B"})["open_path"].dump() ==
        Json(Json::Array{"A", "B", "C"}).dump());
  const std::string adjusted = "B [adjusted]; A -> B -> C";
  CHECK_THAT(refusal({"dsep", adjusted, "--x", "A", "--y", "C"}), Mentions("adjusted"));
  CHECK(separated({adjusted, "--given", "B"}));
  CHECK_FALSE(separated({adjusted, "--given", ""}));
  const std::string latent = "U [latent]; A <- U -> T -> C";
  CHECK(answer({"separators", latent, "--x", "A", "--y", "C"})["separators"].dump() == R"([["T"]])");
  CHECK(answer({"blanket", latent, "A"})["blanket"].dump() == R"(["T"])");
  CHECK_THAT(refusal({"equivalent", latent, latent}), Mentions("latent"));
}

}  // namespace bayesat::testing
