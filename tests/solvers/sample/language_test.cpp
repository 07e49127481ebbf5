#include "bayesat/reductions/network_program.hpp"
#include "bayesat/support/random_models.hpp"
#include "stories.hpp"

using namespace bayesat;
using namespace bayesat::testing;

TEST_CASE("a network keeps its answers as a program") {
  Random random(2);
  for (int i = 0; i < 40; ++i) {
    const Network network = random_network(random, 5);
    const Findings asked{{Vertex{0}, State{0}}, {Vertex{network.size() - 1}, State{0}}};
    const program::Program made = story(story_text(reductions::network_program(network, {}, asked, {})));
    CHECK(*questions::run_exactly(made).mean ==
          questions::infer(network, {asked}, {.exact = true}).probability.lower);
  }
}

TEST_CASE("a network's tiny probabilities fit a sampler's numbers") {
  const std::vector<Rational> row{ratio(1, power_of_ten(400)), 1};
  Network network;
  network.add({"if", share(std::vector<std::string>{"a\nb", "c"}), {}, share(Table::from_rows(2, row))});
  const program::Program made =
      story(story_text(reductions::network_program(network, {}, {}, all_vertices(network))));
  CHECK(questions::run_exactly(made).table.begin()->second == row[0] / (1 + row[0]));
  check_mean(sample::sample(made, {sample::Sampler::importance, 100}), 1);
}

TEST_CASE("numbers stay exact, and only what is demanded can fail") {
  const auto value = [](const std::string& text) {
    return questions::run_exactly(story(text)).table.begin()->first.text;
  };
  CHECK(value("return (0.1 + 0.2 = 0.3, -7 % 3, floor (-1/2), 1e30 + 1 - 1e30, 1<-1)") ==
        "(true, 2, -1, 1, false)");
  CHECK(value("x <- normal 0 (-1)\nreturn [1 / 0, 2][1]") == "2");
  CHECK(value("n <- uniform_int 0 1\ncondition (n > 0)\nreturn (1 / n)") == "1");
  CHECK(value("def up i n = if i = n then return 1 else up (i + 1) n\na <- uniform_int 0 1\nb <- uniform_int "
              "a 1\nup a b") == "1");
  CHECK(
      value(
          "def down n = if n = 0 then return 0 else {\nr <- down (n - 1)\nreturn (r + 1)\n}\ndown 100000") ==
      "100000");
}

TEST_CASE("errors and refusals give their line and reason under every method") {
  const auto [text, message] = GENERATE(table<std::string, std::string>({
      {"x <- normal 0 1\ny <- normal 0 1\ncondition (x + y = 1)\nreturn x", ":3:18: refused"},
      {"x <- normal 0 1\ny <- normal 0 1\ncondition (y = x)\nreturn x", ":3:16: refused"},
      {"x <- normal 0 1\ny <- return (2*x)\ncondition (y = 1)\nreturn x", ":2:6: refused"},
      {"b <- bernoulli 0.5\ny <- if b then normal 0 1 else poisson 1\ncondition (y = 1)\nreturn b",
       "density factors"},
      {"n <- uniform_int 0 3\nreturn (1 / n)", ":2:11: division by zero"},
      {"n <- uniform_int 0 3\nreturn [1, 2][n]", "outside an array of 2"},
      {"bernoulli 2", ":1:1: bernoulli needs p between 0 and 1"},
      {"x <- bernoulli 0.5\nreturn (x + 1)", "expected a number"},
      {"x <- bernoulli 0.5\nx <- bernoulli 0.5\nreturn x", ":2:1: 'x' is already bound on line 1"},
      {"x <- bernouli 0.5\nreturn x", "did you mean 'bernoulli'"},
      {"return 1\nreturn 2", "no early exit"},
      {"let x = normal 0 1\nreturn x", "name it first"},
      {"def f n = g n\ndef g n = return n\nf 1", ":1:11: 'g' is defined below, on line 2"},
      {"b <- bernoulli 0.5\nif b then {\nreturn 1\n}\nelse return 2", ":4:2: expected 'else'"},
      {"x <- normal 0 1\ncondition (x = sqrt 2)\nreturn x", ":2:16: refused: a draw cannot be clamped"},
      {"let (a, b) = (1, 2, 3)\nreturn a", ":1:5: expected a tuple of 2"},
  }));
  for (const auto sampler : {sample::Sampler::importance, sample::Sampler::mh, sample::Sampler::gibbs}) {
    CHECK_THROWS_WITH(sample::sample(story(text), {sampler, 2000}), Mentions(message));
  }
  CHECK_THROWS_WITH(questions::run_automatically(story(text), {.samples = 2000}), Mentions(message));
}

TEST_CASE("endless programs meet a limit") {
  CHECK_THROWS_WITH(questions::run_exactly(story("def f n = f (n + 1)\nf 0")),
                    Mentions("nest more than 250000"));
  CHECK_THROWS_WITH(story("return " + std::string(20'000, '(') + std::string(20'000, ')')),
                    Mentions("nested more"));
  CHECK_THROWS_AS(questions::run_exactly(instance("10_unseen_flock.story")), Stopped);
}

TEST_CASE("a damaged story is refused, or prints as a story that prints the same") {
  Random random(3);
  const std::string letters = "()[]{},.<-=#\n x1'\xff";
  int accepted = 0;
  for (int i = 0; i < 1500; ++i) {
    std::string text = random_story(random);
    text.replace(random.below(text.size()), random.below(3U), random.below(2U),
                 letters[random.below(letters.size())]);
    std::string printed;
    try {
      printed = story_text(story(text));
    } catch (const InputError&) {
      continue;
    }
    ++accepted;
    REQUIRE(story_text(story(printed)) == printed);
  }
  CHECK(accepted > 100);
}
