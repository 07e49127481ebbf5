#include <sstream>

#include "bayesat/number/decimal.hpp"
#include "bayesat/program/deep.hpp"
#include "bayesat/program/interpreter.hpp"
#include "bayesat/reductions/simplify.hpp"
#include "bayesat/sample/chain.hpp"
#include "bayesat/support/paths.hpp"
#include "stories.hpp"

using namespace bayesat;
using namespace bayesat::testing;
using enum sample::Sampler;

namespace {

program::Distribution distribution_of(program::Family family, std::span<const program::Value> parameters,
                                      program::Weights& weights) {
  program::Distribution distribution(family);
  distribution.set(family == program::Family::categorical ? weights.assign(parameters) : parameters[0],
                   parameters.back());
  return distribution;
}

/// Runs the plain interpreter on the chain's heap.
bool agrees_with_twin(const program::Program& made, const sample::Trace& trace) {
  std::map<std::string, program::Value> heap;
  for (const sample::Cell* draw : trace.heap()) heap[program::Graph::address(*draw->site)] = draw->now.value;
  std::size_t draws = 0;
  double log_weight = 0;
  program::Weights weights;
  program::NumberPool pool;
  const program::Chance chance{
      [&](auto, auto, const auto& address) {
        ++draws;
        return heap.at(address());
      },
      [&](auto family, auto parameters, auto target) {
        return std::isfinite(log_weight += distribution_of(family, parameters, weights).score(target));
      }};
  std::vector<program::Value> flat;
  trace.flatten_result(flat);
  return program::interpret(made, chance, pool).result == flat && draws == heap.size() &&
         std::abs(log_weight - trace.totals().log_weight) < 1e-9;
}

}  // namespace

TEST_CASE("each instance has its known answer under each method listed for it") {
  std::istringstream table(read_input(source_path("instances/programs/expected.tsv")).text);
  std::string file, quantity, value, derivation, methods;
  std::getline(table, file);
  while (table >> file >> quantity >> value >> std::ws && std::getline(table, derivation, '\t') >> methods) {
    INFO(file << " " << quantity);
    const program::Program made = instance(file);
    const double truth = parse_rational(value).get_d();
    const auto check = [&, is_variance = quantity == "variance"](const sample::Sampled& sampled) {
      CHECK(sampled.doubts.empty());
      if (!is_variance) return check_mean(sampled, truth);
      CHECK(std::abs(sampled.components[0].statistics.variance / truth - 1) <
            12 / std::sqrt(sampled.effective_samples));
    };
    if (methods.starts_with("exact")) {
      const auto answer = questions::run_exactly(made);
      CHECK(std::abs((quantity == "variance" ? answer.variance : answer.mean)->get_d() - truth) < 1e-12);
    }
    if (methods.starts_with("simplify"))
      check(sample::sample(reductions::simplify(made).program, {importance, 40'000}));
    const bool is_long = methods.find("importance") == std::string::npos;
    if (!is_long) check(sample::sample(made, {importance, 40'000}));
    for (const auto sampler : {mh, gibbs})
      check(sample::sample(made, {sampler, is_long ? 800'000 : 40'000, {}, 4}));
  }
  CHECK(file == "15_hmm_100.story");
}

TEST_CASE("after every move the trace is the plain interpreter's run, and chains agree with enumeration") {
  Random random(5);
  for (std::uint64_t i = 0; i < 60; ++i) {
    const std::string text = random_story(random);
    INFO(text);
    const program::Program made = story(text);
    std::optional<Rational> mean;
    try {
      mean = questions::run_exactly(made).mean;
    } catch (const program::NoPositiveRun&) {
      continue;
    }
    for (const auto sampler : {mh, gibbs}) {
      CHECK(program::on_new_stack([&] {
        sample::Chain chain(made, {sampler}, i, Budget());
        bool agrees = chain.start();
        for (int move = 0; move < 50 && agrees; ++move) {
          chain.move();
          agrees = agrees_with_twin(made, chain.trace());
        }
        return agrees;
      }));
    }
    for (const auto sampler : {importance, mh, gibbs})
      check_mean(sample::sample(made, {sampler, 12'000, 200, 2, i}), mean->get_d());
  }
}

TEST_CASE("single-site moves alone fall into none of the traps") {
  const auto [file, truth] = GENERATE(table<std::string, double>({{"04_lazy_conditioned.story", 0.75},
                                                                  {"05_uneven_branches.story", 5.0 / 9},
                                                                  {"07_moving_support.story", 112.0 / 27},
                                                                  {"08_two_families.story", 43.0 / 8},
                                                                  {"10_unseen_flock.story", 1},
                                                                  {"11_endless_coins.story", 5.0 / 9}}));
  for (const auto sampler : {mh, gibbs}) {
    INFO(file);
    const auto sampled =
        sample::sample(instance(file), {.sampler = sampler, .samples = 200'000, .fresh_runs = false});
    check_mean(sampled, truth);
    CHECK(sampled.effective_samples > 3000);
  }
}

TEST_CASE("a returned value is no draw") {
  const std::string start = "w <- bernoulli 0.5\nr <- bernoulli 0.5\n";
  const auto mean = [](const std::string& text) {
    return sample::sample(story(text), {.sampler = mh, .samples = 4000, .fresh_runs = false})
        .components[0]
        .statistics.mean;
  };
  CHECK(mean(start + "return (w and r)") == mean(start + "y <- return r\nreturn (w and y)"));
}

TEST_CASE("stuck and collapsed runs say so") {
  const auto stuck = sample::sample(instance("09_locked_dice.story"), {.samples = 4000, .fresh_runs = false});
  CHECK_THAT(stuck.doubts.at(0), Mentions("stuck"));
  CHECK_THAT(sample::sample(instance("14_kalman_100.story"), {importance, 2000}).doubts.at(0),
             Mentions("collapsed"));
}

TEST_CASE("an error behind a false condition is no error") {
  const program::Program made =
      story("s <- uniform (-1) 1\ncondition (s > 0)\nx <- normal 0 s\nreturn (x * x)");
  for (const auto sampler : {importance, mh, gibbs})
    check_mean(sample::sample(made, {sampler, 20'000}), 1.0 / 3);
}

TEST_CASE("each family has its mean, whether drawn or walked") {
  const auto [text, mean] = GENERATE(table<std::string, double>({{"geometric 0.2", 4},
                                                                 {"poisson 3", 3},
                                                                 {"poisson 400", 400},
                                                                 {"uniform_int 1 5000", 2500.5},
                                                                 {"beta 0.5 1.5", 0.25},
                                                                 {"gamma 0.5 2", 0.25},
                                                                 {"exponential 4", 0.25}}));
  for (const auto sampler : {importance, mh})
    check_mean(sample::sample(story(text), {sampler, 20'000}), mean);
}

TEST_CASE("95% intervals cover the truth about 95% of the time") {
  const program::Program made = instance("04_lazy_conditioned.story");
  for (const auto sampler : {importance, mh, gibbs}) {
    int covered = 0;
    for (std::uint64_t seed = 0; seed < 200; ++seed) {
      const auto statistics =
          sample::sample(made, {sampler, 3000, 50, 2, seed}, Budget({.threads = 1})).components[0].statistics;
      covered += std::abs(statistics.mean - 0.75) < 1.96 * statistics.standard_error ? 1 : 0;
    }
    CHECK((covered >= 181 && covered <= 198));
  }
}

TEST_CASE("the number of threads changes no sample") {
  const auto mean = [](unsigned threads) {
    return sample::sample(instance("06_one_mean_or_two.story"), {gibbs, 5000}, Budget({.threads = threads}))
        .components[0]
        .statistics.mean;
  };
  CHECK(mean(1) == mean(3));
}
