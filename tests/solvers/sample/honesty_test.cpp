// Stories on which a sampler could give a wrong answer with a straight face.
#include "stories.hpp"

using namespace bayesat;
using namespace bayesat::testing;

namespace {

void check_every_chain(const std::string& text, double truth, std::uint64_t samples, bool fresh_runs) {
  INFO(text);
  const program::Program made = story(text);
  for (sample::Options options : every_chain()) {
    options.samples = samples;
    options.fresh_runs = fresh_runs;
    options.chains = 4;
    const sample::Sampled sampled = sample::sample(made, options);
    CHECK(sampled.doubts.empty());
    check_mean(sampled, truth);
  }
}

std::string doubt_about(const std::string& text, const sample::Options& options) {
  const Warnings doubts = sample::sample(story(text), options).doubts;
  return doubts.empty() ? "" : doubts[0];
}

}  // namespace

TEST_CASE("a draw that rounds to the edge of its support counts for the mass beyond it") {
  // By symmetry, the toss says nothing about a.
  check_every_chain("a <- exponential 10\np <- beta a a\nt <- bernoulli p\ncondition t\nreturn a", 0.1,
                    300'000, false);
  check_every_chain("p <- beta 1 0.02\nt <- bernoulli p\ncondition t\nreturn p", 2 / 2.02, 100'000, false);
}

TEST_CASE("exact arithmetic that ends in 0 is 0 beside a continuous draw") {
  check_every_chain("k <- uniform_int 3 5\nx <- uniform 1 2\ncondition (x * (k * 0.1 - 0.3) > 0)\nreturn k",
                    4.5, 20'000, false);
}

TEST_CASE("a first run of no weight costs the others no digits") {
  const auto sampled =
      sample::sample(story("z <- normal 0 10\ny <- normal z 1\ncondition (y = -20)\nreturn (exp (z + 20))"),
                     {.sampler = sample::Sampler::importance, .samples = 100'000});
  const double spread = 100.0 / 101;
  const double mean = std::exp(20 - 20 * spread + spread / 2);
  check_mean(sampled, mean);
  CHECK(std::abs(sampled.components[0].statistics.variance / (mean * mean * (std::exp(spread) - 1)) - 1) <
        0.3);
}

TEST_CASE("a vague prior may propose numbers that overflow, but likely runs may not") {
  // With a flat prior the rate is gamma 5 1.
  check_every_chain("z <- normal 0 1000\nk <- poisson (exp z)\ncondition (k = 5)\nreturn (exp z)", 5, 60'000,
                    true);
  const program::Program made =
      story("z <- normal 709 1\ny <- normal (log (exp z)) 1\ncondition (y = 709)\nreturn z");
  for (const sample::Options& options : every_chain())
    CHECK_THROWS_WITH(sample::sample(made, options), Mentions("too large"));
}

TEST_CASE("stuck chains disagree even where their means do not") {
  const std::string stuck = "a <- bernoulli 0.5\nb <- bernoulli 0.5\ncondition (a = b and b = a)\n";
  const std::string result =
      GENERATE("normal 0 (if a then 1 else 3)", "c <- bernoulli 0.5\nreturn (c, c = a)",
               "return (if a then (1, [2]) else ([1], 2))");
  INFO(result);
  CHECK_THAT(doubt_about(stuck + result, {.samples = 40'000, .fresh_runs = false}),
             Mentions("chains disagree"));
  CHECK(doubt_about(stuck + result, {.samples = 100'000}).empty());
}

TEST_CASE("too few samples say so") {
  CHECK_THAT(doubt_about("xs <- for i in 1..2000 { normal 0 1 }\ndef sum i = if i < 0 then return 0 else {\n"
                         "rest <- sum (i - 1)\nreturn (rest + xs[i])\n}\nsum 1999",
                         {.samples = 1000, .chains = 1}),
             Mentions("only 1.0 effective"));
  CHECK_THAT(doubt_about("normal 0 1", {sample::Sampler::importance, 50}), Mentions("only 50.0 effective"));
  CHECK_THAT(doubt_about("x <- normal 0 1\nreturn (x * exp 400)", {sample::Sampler::importance, 500}),
             Mentions("too large"));
  const auto rare =
      sample::sample(story("x <- normal 0 1\nreturn (x > 4.8)"), {sample::Sampler::importance, 10'000});
  check_mean(rare, 7.9e-7);
}

TEST_CASE("a chain can start where many tests must hold at once") {
  // Forty lifetimes beyond 2 leave the rate gamma 41 120. A run from the prior has them once in 10^19.
  const program::Program made =
      story("r <- gamma 41 40\nfor i in 1..40 {\n  t <- exponential r\n  condition (t > 2)\n}\nreturn r");
  for (const auto sampler : {sample::Sampler::mh, sample::Sampler::gibbs}) {
    const sample::Sampled sampled =
        sample::sample(made, {.sampler = sampler, .samples = 200'000, .chains = 2});
    CHECK(sampled.doubts.empty());
    check_mean(sampled, 41.0 / 120);
  }
}
