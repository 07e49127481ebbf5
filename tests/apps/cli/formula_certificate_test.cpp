// --certificate on count, majsat and verify, as a user would check the result.
#include <filesystem>

#include "../../checker/proved.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/paths.hpp"
#include "process.hpp"

namespace bayesat::testing {
namespace {

std::string converted_text(const std::string& file) {
  answer({"convert", file, "-o", file + ".cnf"});
  return content_of(file + ".cnf");
}

}  // namespace

TEST_CASE("a count's certificate holds for the user's file, or after a warning for the converted one") {
  const auto [content, is_readable] = GENERATE(table<std::string, bool>({
      {"p cnf 3 2\n1 2 0\n-1 3 0\n", true},
      {"p cnf 0 0\n", true},
      {"p cnf 2 2\n1 0\n-1 0\n", true},
      {"p cnf 3 1\nc p weight 1 0.3 0\nc p weight -1 -2 0\nc p weight 2 0 0\n1 2 3 0\n", true},
      {"c t pmc\np cnf 3 2\nc p show 2 3 0\n1 2 0\n-1 3 0\n", true},
      {"p cnf 3 1\nc ind 1 2 0\nc p weight 1 1/3 0\n1 2 3 0\n", true},
      {"p cnf 2 1\nw 1 0.25\n1 2 0\n", true},
      {"p cnf 2 1\nc weights 0.1 0.9 2 3\n1 2 0\n", false},
      {"p wcnf 2 1\nw 1 0.5 0\nw -1 3 0\n1 2 0\n", false},
      {"p cnf 3 1\nc P SHOW 1 2 0\n1 2 3 0\n", false},
      {"p cnf 2 1\n1 2 0\nc MUST MULTIPLY BY 12\n", false},
      {"p cnf 2 1\n1 2 0\nc MUST MULTIPLY BY 1/3\n", false},
      {"p cnf 9 2\n1 2 0\nx1 2 3 4 5 6 7 8 -9 0\n", false},
      {"c t is the time\nc max 3 literals\nc ind vars follow\np cnf 2 1\n1 2 0\n", false},
      {"(t & max) | !(c <-> d)\n", false},
  }));
  CAPTURE(content);
  const Scratch scratch;
  const std::string file = scratch.write("formula", content), proof = scratch.path("proof");
  const Outcome outcome = run({"count", file, "--certificate", proof, "--json"});
  REQUIRE(outcome.exit == 0);
  const std::string count = text(Json::parse(outcome.out)["count"]);
  CHECK(count == text(answer({"count", file, "--engine", "search"})["count"]));
  CHECK((outcome.err.find("bayesat convert") == std::string::npos) == is_readable);
  CHECK_THAT(proved(content, content_of(proof)), Mentions(is_readable ? count : "refused"));
  CHECK(proved(converted_text(file), content_of(proof)) == count);
}

TEST_CASE("a verdict's certificate proves that verdict") {
  const Scratch scratch;
  const std::string proof = scratch.path("proof");
  const auto check = [&](const std::string& file, const std::string& model) {
    for (const char* threshold : {"0", "1e-30", "1/2", "5/8", "0.99", "1"}) {
      const Json verdict = answer({"majsat", file, "--threshold", threshold, "--certificate", proof});
      CHECK(proved(model, content_of(proof), "majority") == verdict["majority"].dump());
    }
    for (const char* patience : {"1e-9", "1000"}) {
      const Json verdict = answer({"verify", file, "--patience", patience, "--certificate", proof});
      CHECK(proved(model, content_of(proof), "models") == text(verdict["models"]));
      for (const char* key : {"majority", "tie"})
        CHECK(proved(model, content_of(proof), key) == verdict[key].dump());
    }
  };
  for (const char* name : {"yes", "no", "tie", "one-above"}) {
    const std::string file = source_path("instances/formulas/" + std::string(name) + ".cnf");
    check(file, content_of(file));
  }
  for (const char* content : {"(a & b) | (c xor d)", "p cnf 8 1\nx1 2 3 4 5 6 7 8 0\n"}) {
    const std::string file = scratch.write("formula", content);
    check(file, converted_text(file));
    CHECK_THAT(run({"majsat", file, "--certificate", proof}).err, Mentions("yours divided by 2^"));
  }
}

TEST_CASE("what cannot be certified is refused by name, and a stopped run leaves no certificate") {
  const Scratch scratch;
  const std::string content = "p cnf 2 1\n1 2 0\n", file = scratch.write("f.cnf", content);
  const std::string proof = scratch.path("proof");
  const auto refused = [&](Words words) {
    words.insert(words.end(), {"--certificate", proof});
    return refusal(words);
  };
  CHECK_THAT(refused({"count", file, "--engine", "eliminate"}), Mentions("--engine eliminate"));
  CHECK_THAT(refused({"majsat", file, "--engine", "enumerate"}), Mentions("--engine enumerate"));
  CHECK_THAT(refused({"count", file, "--by-majsat"}), Mentions("--by-majsat"));
  CHECK_THAT(refused({"majsat", file, "--over", "1"}), Mentions("--over"));
  CHECK_THAT(refused({"verify", file, "--network", file}), Mentions("--network"));
  CHECK_THAT(refused({"verify", scratch.write("p.story", "return 1\n")}), Mentions("program"));
  CHECK_THAT(refusal({"count", file, "--certificate", "-"}), Mentions("needs a file"));
  CHECK_THAT(refusal({"count", file, "--certificate", file}), Mentions("destroy the input"));
  CHECK(content_of(file) == content);
  for (const char* command : {"count", "majsat", "verify"})
    CHECK(run({command, file, "--certificate", proof, "--time-limit", "1e-9"}).exit == 3);
  CHECK_FALSE(std::filesystem::exists(proof));
}

TEST_CASE("the two programs work together, also on compressed files, and on one file at a time") {
  const std::string start = "printf 'p cnf 2 1\\n1 2 0\\n' >f.cnf; gzip -k f.cnf; cp f.cnf.gz odd.cnf\n";
  const Outcome checked =
      shell(start + "$bayesat verify f.cnf.gz --certificate p && $bayesat-check f.cnf.gz p");
  CHECK_THAT(checked.out, Mentions("Exactly 3 do"));
  CHECK(checked.err.empty());
  CHECK_THAT(shell(start + "$bayesat count odd.cnf --certificate p").err, Mentions("bayesat convert"));
  const Outcome many = shell(start + "$bayesat count f.cnf odd.cnf --certificate p");
  CHECK(many.exit == 2);
  CHECK_THAT(many.err, Mentions("--certificate is for a run on one file"));
}

TEST_CASE("verify says which check it was, and how to check again") {
  const std::string file = source_path("instances/formulas/yes.cnf");
  CHECK(text(answer({"verify", file, "--patience=1000"})["checked_by"]) == "inference");
  const Json replayed = answer({"verify", file, "--patience=1e-12", "--threads=1"});
  CHECK(text(replayed["checked_by"]) == "replay");
  CHECK(text(replayed["probability"]) == "5/8");
  CHECK(replayed["independent"] == Json(true));
  CHECK_THAT(run({"verify", file, "--patience=1e-12", "--threads=1", "--explain"}).out,
             Mentions("the checker replayed") && Mentions("OR of exactly its literals") &&
                 Mentions("yes.cnf proof.cert"));
  CHECK_THAT(
      run({"verify", "--formula", "a | b", "--explain"}).out,
      Mentions("bayesat convert --formula 'a | b' -o plain.cnf") && Mentions("bayesat-check plain.cnf"));
}

}  // namespace bayesat::testing
