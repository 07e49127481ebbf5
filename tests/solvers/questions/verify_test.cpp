#include "bayesat/questions/verify.hpp"

#include <thread>

#include "bayesat/enumerate/models.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_models.hpp"

namespace bayesat::questions {
namespace {

/// (x1 or x2)(x1 or x3)..., which is long enough for the two sides to run at once.
Formula star() {
  Formula formula{80, {}};
  for (std::uint32_t i = 1; i < formula.variables; ++i) {
    formula.clauses.add({positive(Variable{0}), positive(Variable{i})});
  }
  return formula;
}

Integer star_models() {
  return power_of_two(79) + 1;
}

[[noreturn]] void work_until_stopped(const Budget& budget) {
  while (true) {
    budget.check();
    std::this_thread::yield();
  }
}

Rational never_infer(const Network&, const Evidence&, const Budget& budget, eliminate::Statistics*) {
  work_until_stopped(budget);
}

}  // namespace

TEST_CASE("eliminate, search and enumeration agree under every shape, thread count and instruction set") {
  using reductions::Shape;
  using Arithmetic = eliminate::Options::Arithmetic;
  const Shape shape = GENERATE(Shape::ordered, Shape::chain, Shape::balanced);
  const unsigned threads = GENERATE(1U, 2U, 4U);
  const std::vector<InstructionSet> sets = supported_instruction_sets();
  constexpr std::uint64_t formulas = 350;
  for (std::uint64_t i = 0; i < formulas; ++i) {
    const std::uint64_t seed = (index(shape) * 5 + threads) * formulas + i;
    Random random(seed);
    const Formula formula = testing::random_formula(random, 12);
    eliminate::Options inferring{static_cast<Arithmetic>(random.below(3)), sets[i % sets.size()]};
    if (random.coin()) inferring.contract_up_to = 1 << random.below(14);
    const VerifyOptions options{
        .shape = shape,
        .verifiers = {Verifiers::inferring_with(inferring),
                      Verifiers::counting_with({.instructions = inferring.instructions})}};
    const Verification check = verify(formula, options, Budget({.threads = threads}));
    const Integer models = enumerate::count(formula);
    CAPTURE(seed);
    REQUIRE_FALSE(check.stopped);
    REQUIRE(check.models.lower == models);
    REQUIRE(*check.probability == ratio(models, power_of_two(formula.variables)));
    REQUIRE(check.satisfiable == (models > 0));
    REQUIRE((check.agree() && check.independent()));
  }
}

TEST_CASE("the way back through the weighted encoding gives the same probability") {
  VerifyOptions options;
  options.verifiers.infer = [](auto&&...) -> Rational { throw Stopped(StopReason::memory_limit); };
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const Formula formula = testing::random_formula(random, 10);
    options.shape = static_cast<reductions::Shape>(seed % 3);
    const Verification check = verify(formula, options);
    CAPTURE(seed);
    REQUIRE(check.fallback == StopReason::memory_limit);
    REQUIRE(*check.probability == ratio(enumerate::count(formula), power_of_two(formula.variables)));
  }
}

TEST_CASE("inference that outlasts the caller's patience gives way to search") {
  const Budget budget({.threads = GENERATE(1U, 2U)});
  const Verification check = verify(star(), {.patience = 0.01, .verifiers = {.infer = never_infer}}, budget);
  CHECK(check.agree());
  CHECK_FALSE(check.independent());
  CHECK(check.models.lower == star_models());
}

TEST_CASE("a stopped count ends inference too, and leaves its bounds") {
  VerifyOptions options{.verifiers = {.infer = never_infer}};
  options.verifiers.count = [](const Formula&, const Budget&) {
    return search::Result{.bounds = {5, 9}, .stopped = StopReason::memory_limit};
  };
  const Verification check = verify(star(), options, Budget({.threads = GENERATE(1U, 2U)}));
  CHECK(check.stopped == StopReason::memory_limit);
  CHECK(check.models.upper == 9);
  CHECK_FALSE(check.probability);
}

TEST_CASE("an interrupt is not taken for a reason to fall back") {
  const Budget budget({.threads = GENERATE(1U, 2U)});
  VerifyOptions options;
  options.verifiers.infer = [&](const Network&, const Evidence&, const Budget& share, auto*) -> Rational {
    budget.stop(StopReason::interrupt);
    work_until_stopped(share);
  };
  CHECK(verify(star(), options, budget).stopped == StopReason::interrupt);
}

TEST_CASE("MiniSat does not hold up a finished answer") {
  VerifyOptions options;
  options.verifiers.solve = [](const Formula&, const Budget& budget) -> std::optional<Assignment> {
    work_until_stopped(budget);
  };
  const Verification check = verify(star(), options);
  CHECK((check.agree() && check.independent()));
  CHECK_FALSE(check.satisfiable.has_value());
}

}  // namespace bayesat::questions
