// The known ways to get a chain over programs wrong. Fresh runs hide part of each error, so they are off.
#include "stories.hpp"

using namespace bayesat;
using namespace bayesat::testing;

namespace {

/// The chain must also mix: a stuck one has wide error bars, which would cover anything.
void check_single_site_moves(const program::Program& made, double truth) {
  for (sample::Options options : every_chain()) {
    options.samples = 200'000;
    options.fresh_runs = false;
    INFO("sampler " << static_cast<int>(options.sampler) << ", sweeps " << options.sweeps << ", compiles "
                    << options.compiles);
    const sample::Sampled sampled = sample::sample(made, options);
    check_mean(sampled, truth);
    CHECK(sampled.effective_samples > 4000);
  }
}

}  // namespace

TEST_CASE("trap: the chance of a pick counts the free draws, before and after") {
  check_single_site_moves(instance("04_lazy_conditioned.story"), 3.0 / 4);
}

TEST_CASE("trap: Gibbs keeps the current run whole, and holds only the core in the others") {
  check_single_site_moves(instance("05_uneven_branches.story"), 5.0 / 9);
}

TEST_CASE("trap: a kept value that leaves its support rejects the move") {
  check_single_site_moves(instance("07_moving_support.story"), 112.0 / 27);
  // Nothing may use the value first: with n below 1 this recursion never ends.
  const program::Program made = story(
      "n <- uniform_int 1 20\n"
      "def count t x = if t = n then return x else {\n  y <- normal 0 1\n  count (t + 1) (x + y)\n}\n"
      "x <- count 1 0\nreturn (x * x)");
  check_mean(sample::sample(made, {sample::Sampler::mh, 60'000, {}, 2},
                            Budget({.memory = std::size_t{20} << 20, .threads = 1})),
             9.5);
}

TEST_CASE("trap: a value never crosses to another distribution of the same name") {
  check_single_site_moves(instance("08_two_families.story"), 43.0 / 8);
  check_single_site_moves(story("u <- uniform 0 1\ny <- if u < 1/4 then normal 20 1 else exponential "
                                "2\ncondition (y > -9)\nreturn y"),
                          43.0 / 8);
}

TEST_CASE("trap: under a hard constraint, single-site moves say that they are stuck, and fresh runs move") {
  const program::Program made = instance("09_locked_dice.story");
  const unsigned chains = GENERATE(1, 8);
  for (sample::Options options : every_chain()) {
    options.samples = 40'000;
    const sample::Sampled freed = sample::sample(made, options);
    CHECK(freed.doubts.empty());
    check_mean(freed, 4.5);
    options.fresh_runs = false;
    options.chains = chains;
    const Warnings doubts = sample::sample(made, options).doubts;
    REQUIRE(doubts.size() == 1);
    CHECK_THAT(doubts[0], Mentions("stuck"));
  }
}

TEST_CASE("trap: an unused story that observes still counts, and its branches' factors do not cancel") {
  check_single_site_moves(instance("10_unseen_flock.story"), 1);
}

TEST_CASE("trap: what nobody demands is never evaluated") {
  check_single_site_moves(instance("11_endless_coins.story"), 5.0 / 9);
}

TEST_CASE("trap: a returned value is no draw") {
  const std::string start = "w <- bernoulli 0.5\nr <- bernoulli 0.5\n";
  const std::string end = "f <- bernoulli (if w and y then 0.9 else 0.2)\ncondition f\nreturn w";
  const program::Program named = story(start + "let y = r\n" + end);
  const program::Program returned = story(start + "y <- return r\n" + end);
  for (sample::Options options : every_chain()) {
    options.samples = 4000;
    options.fresh_runs = false;
    CHECK(sample::sample(named, options).components[0].statistics.mean ==
          sample::sample(returned, options).components[0].statistics.mean);
  }
}
