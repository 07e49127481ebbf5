#include "bayesat/program/interpreter.hpp"
#include "bayesat/reductions/simplify.hpp"
#include "random_programs.hpp"
#include "stories.hpp"

using namespace bayesat;
using namespace bayesat::testing;

namespace {

Rational exact_mean(const std::string& text) {
  return questions::run_exactly(story(text)).mean.value();
}

/// Without the listing of runs that the method falls back on.
Rational reduced_mean(const std::string& text) {
  CHECK(reductions::program_network(story(text)).network.size() > 1);
  return exact_mean(text);
}

}  // namespace

TEST_CASE("on programs from the whole grammar, exact equals enumeration and simplify keeps the answer") {
  Random random(11);
  int answered = 0;
  int failed = 0;
  int rewritten = 0;
  for (int i = 0; i < 300; ++i) {
    const std::string text = random_finite_program(random);
    INFO(text);
    const program::Program made = story(text);
    program::ExactTable table;
    try {
      table = program::enumerate_runs(made, 100'000);
    } catch (const Stopped&) {
      continue;
    } catch (const InputError& error) {
      const bool has_no_run = dynamic_cast<const program::NoPositiveRun*>(&error) != nullptr;
      CHECK_THROWS_MATCHES(questions::run_exactly(made), InputError,
                           Catch::Matchers::Predicate<InputError>([&](const InputError& other) {
                             return (dynamic_cast<const program::NoPositiveRun*>(&other) != nullptr) ==
                                    has_no_run;
                           }));
      ++failed;
      continue;
    }
    answered += table.size() > 1 ? 1 : 0;
    CHECK_NOTHROW(reductions::program_network(made));
    const auto answer = questions::run_exactly(made, {.check = i % 10 == 0});
    CHECK((answer.table == table && answer.engines_agree));
    const reductions::Simplified simpler = reductions::simplify(made);
    rewritten += simpler.rewrites > 0 ? 1 : 0;
    INFO(story_text(simpler.program));
    CHECK((program::enumerate_runs(story(story_text(simpler.program))) == table));
  }
  CHECK(answered > 100);
  CHECK(failed > 10);
  CHECK(rewritten > 20);
}

TEST_CASE("the cost of exact follows a program's structure") {
  SECTION("a sum of many dice") {
    const auto answer =
        questions::run_exactly(story("def sum n = if n = 0 then return 0 else {\nd <- uniform_int 1 6\nr <- "
                                     "sum (n - 1)\nreturn r + d\n}\nsum 40"));
    CHECK(answer.mean == 140);
    CHECK(answer.variance == ratio(40 * 35, 12));
  }
  SECTION("a call in each arm: Polya's urn, whose count is uniform") {
    const auto answer = questions::run_exactly(
        story("def urn n a b = if n = 0 then return a else {\nred <- bernoulli (a / (a + b))\n"
              "if red then urn (n - 1) (a + 1) b else urn (n - 1) a (b + 1)\n}\nurn 24 1 1"));
    REQUIRE(answer.table.size() == 25);
    for (const auto& row : answer.table) CHECK(row.second == ratio(1, 25));
  }
  SECTION("a call within each arm") {
    CHECK(reduced_mean("def heads n = if n = 0 then return 0 else {\nc <- bernoulli 0.3\n"
                       "if c then {\nr <- heads (n - 1)\nreturn r + 1\n} else heads (n - 1)\n}\nheads 50") ==
          15);
  }
  SECTION("a recursion whose depth is drawn") {
    CHECK(reduced_mean(
              "n <- uniform_int 1 80\ndef go t s = if t = n then return s else {\nflip <- bernoulli 0.5\n"
              "go (t + 1) (s != flip)\n}\ngo 0 true") == ratio(1, 2));
  }
  SECTION("few runs, which the reduction cannot tell apart") {
    CHECK(exact_mean(
              "def gcd a b = if a = b then return a else if a < b then gcd a (b - a) else gcd (a - b) b\n"
              "a <- uniform_int 1 4\nb <- uniform_int 1 4\ngcd a b") == ratio(24, 16));
  }
}

TEST_CASE("exact takes a continuous reading whose density is rational") {
  const std::string start = "b <- bernoulli 0.3\ny <- ";
  const std::string end = "\ncondition (y = 0.1)\nreturn b";
  CHECK(reduced_mean(start + "uniform 0 (if b then 1/4 else 1/2)" + end) == ratio(6, 13));
  CHECK(reduced_mean(start + "if b then beta 1 3 else uniform 0 2" + end) == ratio(729, 729 + 350));
  CHECK_THROWS_AS(exact_mean(start + "normal (if b then 1 else 0) 1" + end), Stopped);
  CHECK_THROWS_WITH(exact_mean(start + "if b then uniform 0 1 else return 0.1" + end),
                    Mentions(":2:16: refused: the number of density factors is 0 in one run and 1"));
  CHECK(exact_mean(start + "if b then uniform 0 1 else return 0.2" + end) == 1);
}

TEST_CASE("exact sees that a recursion goes round in a circle") {
  const std::string text =
      GENERATE("def count n = {\nc <- bernoulli 0.5\nif c then return n else count (n + 1)\n}\ncount 0",
               "def tree = {\nleaf <- bernoulli 0.7\nif leaf then return 1 else {\nl <- tree\nr <- "
               "tree\nreturn l + r\n}\n}\ntree",
               "def ruin x = if x % 5 = 0 then return x else {\nstep <- uniform_int (-1) 1\nruin (x + "
               "step)\n}\nruin 2");
  CHECK_THROWS_WITH(exact_mean(text), Mentions("has no visible end"));
}

TEST_CASE("an arm that no run takes may be endless") {
  CHECK(exact_mean("def spin n = spin (n + 1)\na <- uniform_int 0 2\nb <- uniform_int a 2\n"
                   "if b < a then spin 0 else return b") == ratio(3, 2));
}

TEST_CASE("auto samples when exact would be slow, and is exact when simplify makes it so") {
  const auto wide = questions::run_automatically(
      story("a <- uniform_int 1 2000\nb <- uniform_int 1 2000\nreturn a - b"), {.samples = 4000});
  check_mean(wide.sampled.value(), 0);
  const auto next =
      questions::run_automatically(story("p <- beta 1 1\nc <- bernoulli p\ncondition c\nbernoulli p"), {});
  CHECK(next.exact.value().mean == ratio(2, 3));
}
