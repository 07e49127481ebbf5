#include <filesystem>

#include "bayesat/commands/formulas/verify_command.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/paths.hpp"
#include "outcome.hpp"

namespace bayesat::testing {
namespace {

using namespace cli;
using questions::Verification;

/// What follows "c KEY: " in a formula's comments.
std::string stated(const std::string& path, const std::string& key) {
  const std::string content = content_of(path);
  const std::size_t start = content.find(": ", content.find("c " + key + ": ")) + 2;
  return content.substr(start, content.find('\n', start) - start);
}

template <void (*tamper)(Verification&)>
Verification tampered(const Formula& formula, const questions::VerifyOptions& options, const Budget& budget) {
  Verification check = questions::verify(formula, options, budget);
  tamper(check);
  return check;
}

template <void (*tamper)(Verification&)>
Outcome verify_with(const Words& options) {
  const std::vector<Command> table{{.name = "verify", .operands = "F", .run = [](Call& call) {
                                      return run_verify(call, tampered<tamper>);
                                    }}};
  Words words{"verify", source_path("instances/formulas/one-above.cnf")};
  words.insert(words.end(), options.begin(), options.end());
  return run(words, table);
}

void round_the_probability(Verification& check) {
  check.probability = Rational(check.probability->get_d());
}

void lose_a_model(Verification& check) {
  check.models.upper = --check.models.lower;
}

void deny_any_model(Verification& check) {
  check.satisfiable = false;
}

void refuse_the_certificate(Verification& check) {
  check.checked_by = questions::CheckedBy::replay;
  check.probability.reset();
  check.objection = "the checker refuses the counter's certificate";
}

}  // namespace

TEST_CASE("each example formula has the answer that its comments state") {
  std::size_t examples = 0;
  for (const auto& file : std::filesystem::directory_iterator(source_path("instances/formulas"))) {
    const std::string path = file.path();
    if (!path.ends_with(".cnf")) continue;
    ++examples;
    const std::string majority = stated(path, "majority");
    CAPTURE(path);
    for (const char* shape : {"ordered", "chain", "balanced"}) {
      const Json verified = answer({"verify", path, "--shape", shape});
      CHECK(text(verified["models"]) == stated(path, "models"));
      CHECK(verified["majority"] == Json(majority == "yes"));
      CHECK(verified["tie"] == Json(majority == "tie"));
      CHECK(verified["independent"] == Json(true));
    }
    CHECK(answer({"majsat", path})["majority"] == Json(majority == "yes"));
    CHECK(run({"sat", path}).exit == (stated(path, "models") == "0" ? 20 : 10));
  }
  CHECK(examples >= 7);
}

TEST_CASE("the report reads as a proof") {
  CHECK_THAT(run({"verify", source_path("instances/formulas/yes.cnf")}).out,
             Mentions("4 variables, 3 clauses") && Mentions("Pr(formula = true) = 5/8 = 0.625") &&
                 Mentions("10 of the 2^4") && Mentions("MiniSat confirms") && Mentions("2 more than half") &&
                 Mentions("yes: Pr(formula = true) > 1/2"));
}

TEST_CASE("an engine that is wrong by one model in 2^200 gives exit code 1, and no verdict") {
  const std::string threads = GENERATE("--threads=1", "--threads=2");
  for (const auto verify : {verify_with<round_the_probability>, verify_with<lose_a_model>,
                            verify_with<deny_any_model>, verify_with<refuse_the_certificate>}) {
    const Outcome for_a_person = verify({threads});
    CHECK(for_a_person.exit == 1);
    CHECK_THAT(for_a_person.out, (Mentions("FAILED") || Mentions("objects")) && !Mentions("MAJSAT"));
    CHECK_THAT(for_a_person.err, Mentions("disagree"));
    const Json json = Json::parse(verify({threads, "--json"}).out);
    CHECK(json["agree"] == Json(false));
    CHECK(json["majority"].is_null());
  }
}

TEST_CASE("verify takes the techniques to turn off") {
  const std::string file = source_path("instances/formulas/one-above.cnf");
  CHECK(answer({"verify", file, "--without", "cache,residues"})["agree"] == Json(true));
  CHECK_THAT(refusal({"verify", file, "--without", "cach"}), Mentions("did you mean 'cache'"));
}

}  // namespace bayesat::testing
