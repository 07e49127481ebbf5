#include "bayesat/eliminate/working.hpp"
#include "bayesat/enumerate/outcomes.hpp"
#include "bayesat/number/decimal.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_models.hpp"
#include "bayesat/teaching/explain/inference.hpp"

namespace bayesat::teaching {
namespace {

using eliminate::Working;

/// Checks a step as a reader would: each entry is the sum of the products that agree with it.
void check_step(const Working& working, const Working::Factor& step) {
  Working::Variables variables = step.scope;
  variables.insert(variables.end(), step.summed_out.begin(), step.summed_out.end());
  std::size_t combinations = 1;
  for (const std::uint32_t variable : variables) combinations *= working.states[variable].size();
  std::vector<Rational> sums(step.entries.size());
  std::vector<std::size_t> states(working.states.size());
  const auto cell = [&](const Working::Factor& factor) {
    std::size_t at = 0;
    for (const std::uint32_t variable : factor.scope)
      at = at * working.states[variable].size() + states[variable];
    return at;
  };
  for (std::size_t combination = 0; combination < combinations; ++combination) {
    std::size_t rest = combination;
    for (const std::uint32_t variable : variables) {
      states[variable] = rest % working.states[variable].size();
      rest /= working.states[variable].size();
    }
    const Working::Factor& a = working.factors[step.product_of[0]];
    const Working::Factor& b = working.factors[step.product_of[1]];
    sums[cell(step)] += a.entries[cell(a)] * b.entries[cell(b)];
  }
  REQUIRE(sums == step.entries);
}

TEST_CASE("each step of an explained elimination follows, and it ends in the probability") {
  int worked = 0;
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Network network = testing::random_network(random, 6);
    const Evidence evidence = testing::random_evidence(random, network);
    const Rational expected = enumerate::probability(network, evidence);
    const Working working = eliminate::working(network, evidence, 100'000, Budget());
    REQUIRE(working.probability == expected);
    for (const Working::Factor& factor : working.factors) {
      if (!factor.product_of.empty()) check_step(working, factor);
    }
    const ExplainedProbability explained = explain_probability(network, evidence, Budget());
    if (!explained.value || working.impossible) continue;
    REQUIRE(explained.section.remarks.back().text.ends_with(" = " + shortened(expected)));
    worked += working.factors.size() > 2 ? 1 : 0;
  }
  CHECK(worked > 50);
}

}  // namespace
}  // namespace bayesat::teaching
