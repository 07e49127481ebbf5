#include <sstream>

#include "bayesat/support/catch.hpp"
#include "bayesat/support/paths.hpp"
#include "outcome.hpp"

using namespace bayesat::testing;

namespace {

std::string shipped_story(const std::string& name) {
  return source_path("instances/programs/" + name + ".story");
}

/// A sampler's figures may differ between machines, so of its report only the rows' labels count.
std::string without_estimates(const std::string& report) {
  if (report.find("\nSamples ") == std::string::npos) return report;
  std::istringstream rows(report);
  std::string labels;
  for (std::string row; std::getline(rows, row) && !row.empty();)
    labels += row.substr(0, row.find("  ")) + "\n";
  return labels;
}

}  // namespace

TEST_CASE("the programs tutorial's commands print what it shows") {
  std::istringstream page(content_of(source_path("docs/programs.md")));
  int commands = 0;
  for (std::string line; std::getline(page, line);) {
    if (!line.starts_with("$ bayesat ")) continue;
    Words words;
    std::istringstream typed(line.substr(10));
    for (std::string word; typed >> word;)
      words.push_back(word.ends_with(".story") ? source_path(word) : word);
    const Outcome outcome = run(words);
    CHECK(outcome.exit == 0);
    std::string shown;
    while (std::getline(page, line) && line != "```") shown += line + "\n";
    CHECK(without_estimates(outcome.out) == without_estimates(shown));
    ++commands;
  }
  CHECK(commands == 7);
}

TEST_CASE("a program converts to a network and back, and verifies") {
  const Scratch scratch;
  answer({"convert", shipped_story("05_uneven_branches"), "-o", scratch.path("a.bif")});
  CHECK_THAT(run({"infer", scratch.path("a.bif")}).out, Mentions("5/9"));
  answer({"convert", scratch.path("a.bif"), "-o", scratch.path("a.story")});
  CHECK_THAT(run({"run", scratch.path("a.story")}).out, Mentions("5/9"));
  CHECK(answer({"verify", scratch.path("a.story")})["agree"].as<bool>());
  CHECK(run({"run", shipped_story("01_alice_bob"), "--method", "exact"}).exit == 3);
}

TEST_CASE("data columns become arrays, and samples and plots become files") {
  const Scratch scratch;
  const std::string story = scratch.write(
      "p.story", "p <- beta 1 1\nfor t in seen {\n c <- bernoulli p\n condition (c = t)\n}\nreturn p\n");
  const std::string data = scratch.write("d.csv", ",seen\r\n1,TRUE\r\n2,false\r\n3,True\r\n");
  CHECK(run({"simplify", story, "--data", data}).out == "p <- beta 3 2\nreturn p\n");
  CHECK_THAT(refusal({"run", story, "--data", scratch.write("bad.csv", "seen\ntrue\nNA\n")}),
             Mentions("bad.csv:3"));
  answer({"run", story, "--data", data, "--samples", "1001", "--samples-out", scratch.path("s.csv"),
          "--histogram", scratch.path("h.svg")});
  CHECK(std::ranges::count(content_of(scratch.path("s.csv")), '\n') == 1002);
  CHECK_THAT(content_of(scratch.path("h.svg")), Mentions("</svg>"));
}

TEST_CASE("a story's data is read as spreadsheets save it") {
  const Scratch scratch;
  const std::string story = scratch.write("p.story", "return y[0] + y[1]\n");
  const auto with = [&](const std::string& csv) {
    return Words{"simplify", story, "--data", scratch.write("d.csv", csv)};
  };
  for (const char* csv :
       {"y\n1.125\n-0.5", "Trial 3;;\r\n;;\r\nSample no.;y;Remarks\r\nA;1,125;n/a\r\nB;−0,5;M\xFCller\r\n;;"})
    CHECK_THAT(run(with(csv)).out, Mentions("y = [9/8, -1/2]"));
  CHECK_THAT(refusal(with("x;y\n1;1,200\n2;7")), Mentions("d.csv:2: column 'y' holds '1,200'"));
  CHECK_THAT(refusal(with("x,y\n1,5,2")), Mentions("d.csv:2: this row has more cells"));
  CHECK_THAT(refusal(with("x,z\n1,2")), Mentions("none of the headings, such as 'z'"));
}

TEST_CASE("every command that takes a program takes its data") {
  const Scratch scratch;
  const std::string story = scratch.write("p.story", "bernoulli ps[1]\n");
  const std::string data = scratch.write("d.csv", "ps\n0.5\n0.25\n");
  CHECK_THAT(run({"verify", story, "--data", data}).out, Mentions("1/4"));
  CHECK_THAT(run({"info", story, "--data", data}).out, Mentions("2 vertices"));
  CHECK_THAT(refusal({"verify", story, "--data", data, "--explain"}), Mentions("--explain is for a formula"));
  CHECK_THAT(refusal({"verify", source_path("instances/formulas/one-above.cnf"), "--data", data}),
             Mentions("--data is for a program"));
}

TEST_CASE("a network becomes a program that asks a typed question") {
  const Scratch scratch;
  const std::string network = scratch.path("a.bif");
  answer({"convert", shipped_story("04_lazy_conditioned"), "-o", network});
  CHECK_THAT(refusal({"run", network}), Mentions("this is a network"));
  answer({"convert", network, "-o", scratch.path("a.story.gz"), "--query", "r=true", "--evidence",
          "result=true"});
  CHECK_THAT(run({"run", scratch.path("a.story.gz")}).out, Mentions("Pr(true)  1/2"));
  CHECK_THAT(refusal({"convert", network, "-o", scratch.path("a.net"), "--query", "r=true"}),
             Mentions("to a .story"));
}

TEST_CASE("samples of a tuple have a column for each part") {
  const Scratch scratch;
  const std::string story = scratch.write("p.story", "b <- bernoulli 1\nreturn (b, [1/4, 2])\n");
  answer({"run", story, "--method", "importance", "--samples", "1", "--samples-out", scratch.path("s.csv")});
  CHECK(content_of(scratch.path("s.csv")) ==
        "chain,weight,result[0],result[1][0],result[1][1]\n1,1,true,0.25,2\n");
}

TEST_CASE("a few far values do not squeeze a histogram into one bin") {
  const Scratch scratch;
  const std::string story =
      scratch.write("p.story", "far <- bernoulli 0.0003\nnormal (if far then 1e6 else 0) 1\n");
  const std::string report = run({"run", story, "--method", "importance", "--samples", "20000"}).out;
  CHECK_THAT(report, Mentions("0.25 |####"));
}

TEST_CASE("a long derivation is cut short, and says so") {
  const Scratch scratch;
  const std::string story = scratch.write(
      "p.story", "p <- beta 1 1\nfor i in 1..3000 {\nc <- bernoulli p\ncondition c\n}\nreturn p\n");
  CHECK_THAT(run({"simplify", story, "--explain"}).out,
             Mentions("4 MiB.\n\n# The result.\np <- beta 3001 1\n"));
}
