#include <sstream>

#include "bayesat/support/catch.hpp"
#include "bayesat/support/paths.hpp"
#include "outcome.hpp"

using namespace bayesat::testing;

namespace {

std::string shipped_story(const std::string& name) {
  return source_path("instances/programs/" + name + ".story");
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
    while (std::getline(page, line) && line != "```") {
      if (line != "...") CHECK_THAT(outcome.out, Mentions(line + "\n"));
    }
    ++commands;
  }
  CHECK(commands == 4);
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
  CHECK_THAT(refusal(with("x;y\n1;1.200\n2;0,5")), Mentions("d.csv:3: column 'y' holds '0,5'"));
  CHECK_THAT(refusal(with("y\n1,5\n2")), Mentions("d.csv:2: this row has more cells"));
  CHECK_THAT(refusal(with("x,Y\n1,2")), Mentions("none of the headings, such as 'Y'"));
}
