// Programs on which luck or rounding could make a sampler sure and wrong.
#include <cmath>

#include "bayesat/program/extended.hpp"
#include "bayesat/sample/series.hpp"
#include "stories.hpp"

using namespace bayesat;
using namespace bayesat::testing;

namespace {

program::Sampled by_auto(const std::string& text, std::uint64_t seed, std::uint64_t samples = 40'000) {
  return questions::run_automatically(story(text), {.samples = samples, .seed = seed}).sampled.value();
}

void check_auto(const std::string& text, double truth) {
  INFO(text);
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    const program::Sampled sampled = by_auto(text, seed);
    CHECK(sampled.doubts.empty());
    check_mean(sampled, truth);
    CHECK(std::abs(sampled.components.at(0).statistics.mean / truth - 1) < 0.1);
  }
}

double share(double one, double other) {
  return one / (one + other);
}

constexpr const char* spike =
    "z <- bernoulli 0.5\nx <- normal 0 1000\nm <- normal (if z then x else 0) (1/1000)\n"
    "condition (m = 0.005)\nreturn z";

}  // namespace

TEST_CASE("auto gives each rare value its share of the runs") {
  check_auto("z <- bernoulli 1e-6\nm <- normal (if z then 8 else 0) 1\ncondition (m = 8)\nreturn z",
             share(1e-6, std::exp(-32)));
  check_auto(
      "a <- bernoulli 1e-6\nb <- bernoulli 1e-6\nm <- normal (if a and b then 8 else 0) 1\n"
      "condition (m = 8)\nreturn a",
      share(1e-12, std::exp(-32)));
  check_auto("z <- categorical [1, 1e-9, 3e-9]\nm <- normal (8 * z) 1\ncondition (m = 12)\nreturn z", 1.75);
  check_auto(
      "def check y = {\n  z <- bernoulli 1e-6\n  m <- normal (if z then 8 else 0) 1\n  condition (m = y)\n"
      "  return z\n}\nzs <- for y in [0, 0, 6, 0, 1] { check y }\nreturn zs[2]",
      share(1e-6, std::exp(-16)));
  check_auto("k <- poisson 1e-7\nm <- normal (10 * k) 1\ncondition (m = 10)\nreturn k", 1);
  check_auto("z <- bernoulli 1e-6\nx <- normal 0 1\nreturn (if z then 1e9 else x)", 1000);
}

TEST_CASE("a coincidence of unlikely values is not left to luck") {
  const auto [count, chance] = GENERATE(table<int, std::string>({{4, "1e-3"}, {5, "0.05"}}));
  std::string draws, all = "true";
  for (int i = 0; i < count; ++i) {
    draws += "z" + std::to_string(i) + " <- bernoulli " + chance + "\n";
    all += " and z" + std::to_string(i);
  }
  const auto seen_at = [&](const std::string& y) {
    return draws + "let z = " + all + "\nm <- normal (if z then " + y + " else 0) 1\ncondition (m = " + y +
           ")\nreturn z";
  };
  check_auto(seen_at("12"), 1);
  const std::string evenly = count == 4 ? "7.5" : "5.5";
  const double y = std::stod(evenly);
  const auto sampled = by_auto(seen_at(evenly), 0);
  CHECK(sampled.doubts.empty());
  check_mean(sampled, share(std::pow(std::stod(chance), count), std::exp(-y * y / 2)));
  for (sample::Options options : every_chain()) {
    options.samples = 40'000;
    const sample::Sampled chains = sample::sample(story(seen_at("12")), options);
    CHECK((!chains.doubts.empty() || chains.components.at(0).statistics.mean > 0.99));
  }
}

TEST_CASE("a count that is nearly always 0 goes as far as a reading asks") {
  check_auto(
      "k <- geometric 0.999\nx <- normal 0 0.1\nm <- normal (10 * k + x) 1\ncondition (m = 70)\nreturn k", 7);
}

TEST_CASE("a value that is out of a sampler's reach makes it unreliable") {
  const std::string text =
      GENERATE(as<std::string>(), spike,
               "z <- bernoulli 1e-8\nx <- normal 0 1\nm <- normal (if z then x + 4 else x) 0.001\n"
               "n <- normal x 0.5\ncondition (m = 4.5)\ncondition (n = 1)\nreturn z");
  INFO(text);
  for (sample::Options options : every_chain()) {
    options.samples = 40'000;
    CHECK(!sample::sample(story(text), options).doubts.empty());
  }
}

TEST_CASE("independent runs know what they have missed") {
  const sample::Options options{sample::Sampler::importance, 20'000};
  CHECK(!sample::sample(story(spike), options).doubts.empty());
  CHECK(!sample::sample(story("z <- bernoulli 1e-9\nx <- normal 0 1\ncondition (z or x > 5)\nreturn z"),
                        options)
             .doubts.empty());
}

TEST_CASE("a chain knows when a value that it never tried would change the mean") {
  const program::Program made = story("z <- bernoulli 1e-9\nx <- normal 0 1\nreturn (if z then 1e12 else x)");
  for (sample::Options options : every_chain()) {
    options.samples = 20'000;
    CHECK_THAT(sample::sample(made, options).doubts.at(0), Mentions("never tried"));
  }
}

TEST_CASE("labels that never change raise no doubt where they are plain to see") {
  const program::Program made = story(
      "a <- normal (-5) 0.5\nb <- normal 5 0.5\nfor y in [-5.1, -4.9, -5, 5, 5.5] {\n  z <- bernoulli 0.5\n"
      "  m <- normal (if z then a else b) 0.5\n  condition (m = y)\n}\nreturn a");
  for (sample::Options options : every_chain()) {
    options.samples = 40'000;
    const sample::Sampled sampled = sample::sample(made, options);
    CHECK(sampled.doubts.empty());
    check_mean(sampled, -5);
  }
}

TEST_CASE("numbers that doubles would round together stay apart") {
  const auto [text, truth] = GENERATE(table<std::string, double>(
      {{"x <- gamma 0.001 0.001\ny <- gamma 0.001 0.001\nreturn (x < y)", 0.5},
       {"a <- beta 0.01 0.01\nb <- beta 0.01 0.01\nx <- bernoulli a\ncondition x\ny <- bernoulli b\n"
        "condition y\nreturn (a > b)",
        0.5},
       {"x <- gamma 0.001 0.001\nk <- poisson x\ncondition (k = 0)\nreturn (log x)", -1000.5766},
       {"a <- beta 1 0.01\nreturn (log (1 - a))", -100},
       {"a <- gamma 0.001 1\nb <- gamma 0.002 1\nreturn (a / (a + b))", 1.0 / 3},
       {"a <- gamma 0.001 1\nb <- gamma 0.002 1\ncondition (a < b)\nreturn (a > 0)", 1},
       {"x <- normal 1e20 1\ny <- normal 1e20 1\nreturn (x < y)", 0.5},
       {"x <- normal 0 1\nreturn (x + 1e20 > 1e20)", 0.5},
       {"u <- uniform 0 1\nreturn (exp (-4000 * u) > exp (-1000))", 0.25},
       {"x <- poisson 1e17\nreturn (x % 2)", 0.5},
       {"x <- poisson 1e17\nreturn ((x - 1e17) * (x - 1e17) / 1e17)", 1},
       {"x <- geometric 1e-17\nreturn (x % 2)", 0.5},
       {"z <- bernoulli 0.5\nm <- bernoulli (if z then 1 - 1e-20 else 1 - 3e-20)\ncondition (not m)\nreturn "
        "z",
        0.25},
       {"z <- bernoulli 0.5\nk <- categorical [1, if z then 1e-400 else 3e-400]\ncondition (k = 1)\nreturn z",
        0.25}}));
  INFO(text);
  std::vector<sample::Options> all = every_chain();
  all.push_back({sample::Sampler::importance});
  for (sample::Options options : all) {
    options.samples = 20'000;
    options.chains = 2;
    const sample::Sampled sampled = sample::sample(story(text), options);
    CHECK(sampled.doubts.empty());
    check_mean(sampled, truth);
  }
}

TEST_CASE("a rare side of a comparison that a reading favours is found, or makes the sampler unreliable") {
  const std::string rare =
      GENERATE(as<std::string>(), "u <- uniform 0 1\nlet z = u < 1e-9", "u <- normal 0 1\nlet z = 6 < u",
               "u <- uniform 0 1\nlet z = u > 0.5 and u < 0.500000001",
               "u <- uniform_int 1 1e9\nlet z = u = 7", "u <- poisson 2\nlet z = u >= 16");
  INFO(rare);
  const auto made = story(rare + "\nm <- normal (if z then 10 else 0) 1\ncondition (m = 10)\nreturn z");
  std::vector<sample::Options> all = every_chain();
  all.push_back({sample::Sampler::importance});
  for (sample::Options options : all) {
    options.samples = 20'000;
    const sample::Sampled sampled = sample::sample(made, options);
    CHECK((!sampled.doubts.empty() || sampled.components.at(0).statistics.mean > 0.99));
  }
}

TEST_CASE("a side of a comparison that is merely improbable raises no doubt") {
  const std::string text = GENERATE(
      as<std::string>(), "u <- uniform 0 1\nm <- normal (if u < 1e-9 then 10 else 0) 1\ncondition (m = 0)",
      "u <- uniform 0 1\nm <- normal (if u < 0.03 then 10 else 0) 1\ncondition (m = 10)",
      "u <- normal 0 1\nm <- normal (if u > 20 then 6 else 0) 1\ncondition (m = 6)",
      "u <- normal 20 1\nm <- normal (if u > 0 then 1 else 0) u\ncondition (m = 1)");
  INFO(text);
  for (const auto sampler : {sample::Sampler::importance, sample::Sampler::mh, sample::Sampler::gibbs}) {
    CHECK(sample::sample(story(text + "\nreturn u"), {.sampler = sampler, .samples = 80'000}).doubts.empty());
  }
}

TEST_CASE("compiled moves keep the digits that a difference cancels") {
  // Each reading weighs a run by about exp(-x), which moves the mean of a normal by minus its variance.
  const auto [text, truth] = GENERATE(table<std::string, double>(
      {{"x <- normal 37 1\nb <- bernoulli (1 / (1 + exp (-x)))\ncondition (not b)", 36},
       {"x <- normal 37 1\nb <- bernoulli (1 - 1 / (1 + exp (-x)))\ncondition b", 36},
       {"x <- normal 37 1\nz <- bernoulli 0.5\nb <- bernoulli (if z then 1 - exp (-x) else 1)\ncondition "
        "(not b)",
        36},
       {"x <- normal 37 1\nk <- poisson (log (1 + exp (-x)))\ncondition (k = 1)", 36},
       {"x <- normal 745 1\nb <- bernoulli (exp (-x / 2) * exp (-x / 2))\ncondition b", 744}}));
  INFO(text);
  for (const auto sampler : {sample::Sampler::mh, sample::Sampler::gibbs}) {
    const auto sampled =
        sample::sample(story(text + "\nreturn x"), {.sampler = sampler, .samples = 20'000, .chains = 2});
    CHECK(sampled.doubts.empty());
    check_mean(sampled, truth);
  }
}

TEST_CASE("a chain does not leave out likely runs that overflow in silence") {
  const auto sampled = by_auto("x <- gamma 0.001 1\ncondition (1 / x > 1)\nreturn (log x)", 0, 2000);
  CHECK_THAT(sampled.doubts.at(0), Mentions("range of doubles"));
}

TEST_CASE("extended arithmetic agrees with exact arithmetic") {
  using program::Extended;
  Random random(3);
  program::NumberPool pool;
  for (int i = 0; i < 200; ++i) {
    const double big = 1 + random.unit();
    const double small = std::ldexp(random.unit() - 0.5, -60 - static_cast<int>(random.below(800U)));
    const Extended sum((Extended(big) + Extended(small)).value());
    const Extended exact(pool.value(Rational(big) + Rational(small)));
    const auto check_small = [&](const Extended& found) {
      CHECK(std::abs(found.nearest() / small - 1) < 1e-3);
    };
    check_small(sum - Extended(big));
    check_small(exact - Extended(big));
    check_small((sum / Extended(big)).log() * Extended(big));
    check_small((Extended(small) * Extended(small)).sqrt() * Extended(small < 0 ? -1.0 : 1.0));
  }
}

TEST_CASE("a whole number whose last digit is unknown is refused") {
  CHECK_THROWS_WITH(by_auto("x <- uniform 0 1e18\nreturn ((floor x) % 2)", 0), Mentions("too large"));
}

TEST_CASE("heavy tails are noticed, and ordinary ones are not") {
  for (std::uint64_t seed = 0; seed < 3; ++seed) {
    for (const char* text :
         {"u <- uniform 0 1\nreturn (1 / u)", "x <- normal 0 1\ny <- normal 0 1\nreturn (y, x / y)"}) {
      CHECK(by_auto(text, seed, 100'000).has_heavy_tail);
      CHECK(sample::sample(story(text), {.samples = 100'000, .seed = seed}).has_heavy_tail);
    }
    for (const char* text : {"x <- normal 0 1\nreturn (exp x)", "gamma 0.05 1", "geometric 0.01",
                             "x <- normal 0 1\ng <- gamma 2 2\nreturn (x / sqrt g)"}) {
      CHECK(by_auto(text, seed).doubts.empty());
    }
  }
}

TEST_CASE("auto samples where the exact table would be quadratic") {
  check_auto("n <- uniform_int 1 10000\nk <- uniform_int 1 n\ncondition (k = 60)\nreturn n", 1939.9336);
}

TEST_CASE("a chain that is cut short still counts its autocorrelation") {
  sample::Series series(std::uint64_t{1} << 50, 1024, 0);
  Random random(1);
  for (int i = 0; i < 500; ++i) series.add(random.unit(), 2000);
  const sample::Series* const chain = &series;
  const double effective = sample::Series::of_chains({&chain, 1}).effective_samples;
  CHECK(effective > 250);
  CHECK(effective < 1000);
}
