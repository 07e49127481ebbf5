// Tables, linear forms and tapes, each against the plain evaluation of every factor.
#include <fmt/core.h>

#include "bayesat/program/deep.hpp"
#include "bayesat/sample/chain.hpp"
#include "stories.hpp"

using namespace bayesat;
using namespace bayesat::testing;

namespace {

using program::Value;

/// Bounded, with each kind of draw, use and operation that some compiled move takes, and some that none does.
std::string random_bounded_program(Random& random) {
  // {0} is a new real number, and {1} and {2} are earlier ones.
  const std::vector<std::string> lines{
      "{0} <- normal (2 * {1} - {2} / 4 + 1) s",
      "{0} <- normal (-{1} + j) (sqrt r)",
      "{0} <- normal ({1} * {2} / 9) 2",
      "{0} <- normal (if b and j >= 1 then {1} else abs {2}) (exp (-r))",
      "{0} <- normal [{1}, {2}, 1/3][j] 1",
      "{0} <- gamma 2 (3 * r)",
      "{0} <- gamma (s + 1) 2",
      "{0} <- exponential (r / 2 + 1)",
      "{0}' <- poisson (2 * r)\nlet {0} = {1} + {0}'",
      "{0}' <- bernoulli p\nlet {0} = if not {0}' then {1} else 2",
      "{0}' <- geometric p\nlet {0} = {1} - {0}' / 2",
      "{0} <- normal {1} 1\ncondition ({0} <= {2} + 2 or j = 2)",
      "{0} <- normal {1} 1\nfor i in 1..11 {{\ny <- normal ({0} + i * {2} / 9) s\ncondition (y = i / 7)\n}}",
      "{0} <- normal 0 1\nfor i in 1..9 {{\ny <- bernoulli (1 / (1 + exp (i * {0} / 9)))\ncondition (y = (i "
      "> 4))\n}}",
      "{0} <- normal 0 1\nfor i in 1..5 {{\nz <- normal {0} s\ny <- poisson (exp (z / 4))\ncondition (y = "
      "i)\n}}",
      "{0} <- normal 0 1\nfor i in 0..2 {{\ny <- exponential (if i < j then r else log (2 + s))\ncondition "
      "(y = 1)\n}}",
      "{0} <- if b then normal {1} 3 else normal {2} 2\ncondition ({0} = 1)",
      "{0} <- normal (floor {1} % 3) 1",
      "{0}' <- categorical [[1, 2], [3, 1, 1], [0, 1]][k + 1]\ny{0} <- normal {0}' 1\ncondition (y{0} = "
      "1)\nlet {0} = {1}",
      "{0}' <- uniform_int k 2\ncondition ({0}' / 3 != 1/3)\nlet {0} = {2}"};
  std::string text =
      "p <- beta 2 2\nr <- gamma 3 2\ns <- uniform 1 2\nb <- bernoulli 0.5\nj <- categorical [1, 2, 3]\n"
      "k <- uniform_int (-1) 1\nx0 <- normal 0 1\n";
  std::string result = "p, r, s, x0";
  const std::uint32_t count = random.between(2, 6);
  for (std::uint32_t i = 1; i <= count; ++i) {
    const std::array earlier{random.below(i), random.below(i)};
    text += fmt::format(fmt::runtime(lines[random.below(lines.size())] + "\n"), fmt::format("x{}", i),
                        fmt::format("x{}", earlier[0]), fmt::format("x{}", earlier[1]));
    result += fmt::format(", x{}", i);
  }
  return text + fmt::format("last <- normal x{} 5\ncondition (last = 1)\nreturn ({})\n", count, result);
}

/// Of the state with this value, over the state as it is.
double plain_log_ratio(const sample::Model& model, std::uint32_t draw, Value value) {
  const auto log_joint = [&](const sample::DrawValues& state) {
    model.run.begin(&state);
    double sum = 0;
    for (std::uint32_t i = 0; i < model.factor_graph.factors().size() && std::isfinite(sum); ++i) {
      sum += model.run.weigh(model.factor_cell(i));
    }
    return sum;
  };
  sample::DrawValues other = model.state;
  other.set(draw, value);
  return log_joint(other) - log_joint(model.state);
}

bool are_close(double one, double other) {
  return one == other || std::abs(one - other) <= 1e-8 * (1 + std::abs(one));
}

/// Counts the moves of each kind that agree with plain evaluation.
struct Comparison {
  int tables = 0, conjugates = 0, taped = 0, interpreted = 0, wrong = 0;

  void count(int& kind, double fast, double plain) { ++(are_close(fast, plain) ? kind : wrong); }

  void add_tables(sample::CompiledChain& chain) {
    for (const auto& move : chain.tables.moves()) {
      const std::span logs = chain.tables.log_weights(move);
      const double current = logs[chain.model.state.values[move.draw].word - move.first.word];
      for (Value value = move.first; const double log : logs) {
        count(tables, log - current, plain_log_ratio(chain.model, move.draw, value));
        ++value.word;
      }
    }
  }

  void add_conjugates(sample::CompiledChain& chain) {
    for (const auto& move : chain.conjugates.moves()) {
      chain.conjugates.prepare();
      const sample::Conditional given = chain.conjugates.conditional(move);
      const auto log_density = [&](double x) {
        if (given.family == program::Family::normal) return given.a * x - given.b * x * x / 2;
        const bool is_beta = given.family == program::Family::beta;
        return (given.a - 1) * std::log(x) + (is_beta ? (given.b - 1) * std::log(1 - x) : -given.b * x);
      };
      const double value = given.draw(chain.model.random).real();
      count(conjugates, log_density(value) - log_density(chain.model.state.numbers[move.draw]),
            plain_log_ratio(chain.model, move.draw, Value::of_real(value)));
    }
  }

  /// Puts every draw on tapes, also those that have a quicker move.
  void add_tapes(sample::Model model, InstructionSet instructions) {
    model.has_move.assign(model.size(), false);
    sample::WeighedMoves weighed(model, instructions);
    for (const auto& move : weighed.moves()) {
      const Value current = model.state.values[move.draw];
      model.run.begin(&model.state);
      const program::Distribution& prior = model.run.distribution(*move.cell);
      const Value value = prior.draw(model.random);
      const double own = prior.score(value) - prior.score(current);
      const double baseline = weighed.log_likelihood(move, current);
      count(move.rest.empty() && std::isfinite(baseline) ? taped : interpreted,
            own + weighed.log_ratio(move, value, baseline), plain_log_ratio(model, move.draw, value));
    }
  }
};

bool is_compiled(const std::string& text) {
  const program::Program made = story(text);
  return program::on_new_stack([&] {
    sample::Chain chain(made, {}, 1, Budget());
    return chain.start() && chain.compiled() != nullptr;
  });
}

}  // namespace

TEST_CASE("each compiled move weighs a value as the factors do") {
  Random random(3);
  Comparison all;
  for (std::uint64_t i = 0; i < 200; ++i) {
    const std::string text = random_bounded_program(random);
    const program::Program made = story(text);
    program::on_new_stack([&] {
      sample::Chain chain(made, {}, i, Budget());
      if (!chain.start() || chain.compiled() == nullptr) return;
      chain.warm_up(100);
      all.add_tables(*chain.compiled());
      all.add_conjugates(*chain.compiled());
      for (const InstructionSet instructions : supported_instruction_sets()) {
        all.add_tapes(chain.compiled()->model, instructions);
      }
    });
    INFO(text);
    REQUIRE(all.wrong == 0);
  }
  CHECK(std::min({all.tables, all.conjugates, all.taped, all.interpreted}) > 50);
}

TEST_CASE("compiled chains agree with chains on a trace") {
  Random random(4);
  for (std::uint64_t i = 0; i < 12; ++i) {
    const std::string text = random_bounded_program(random);
    INFO(text);
    const program::Program made = story(text);
    const auto plain = sample::sample(made, {.samples = 60'000, .chains = 2, .compiles = false});
    for (const auto sampler : {sample::Sampler::mh, sample::Sampler::gibbs}) {
      const auto compiled = sample::sample(made, {.sampler = sampler, .samples = 60'000, .chains = 2});
      check_same_means(plain, compiled);
    }
  }
}

TEST_CASE("a program is compiled only where its factors can be listed") {
  const std::string start = "b <- bernoulli 0.5\nx <- normal 0 1\n";
  const std::string end = "\ncondition (y > 0)\nreturn b";
  CHECK(is_compiled(start + "y <- if b then normal 1 1 else return x" + end));
  CHECK_FALSE(is_compiled(start + "y <- if b then normal x 1 else return x" + end));
  CHECK_FALSE(is_compiled(
      "def up = {\nb <- bernoulli 0.5\nif b then up else return 1\n}\ny <- up\ncondition (y > 0)"));
}

TEST_CASE("an arm that no run takes may hold any error") {
  const std::string arm =
      GENERATE("return (1 / 0)", "normal 0 (-1)", "return (sqrt (-1))", "return [1][3]", "return true");
  const program::Program made = story("x <- uniform 0 1\nm <- if x > 2 then " + arm +
                                      " else return x\ny <- bernoulli m\ncondition y\nreturn x");
  check_mean(sample::sample(made, {.samples = 20'000}), 2.0 / 3);
}

TEST_CASE("an arm that no run takes may unfold without end") {
  const program::Program made = story(
      "def spin n = spin (n + 1)\nx <- uniform 0 1\nm <- if x > 2 then spin 0 else return x\n"
      "y <- bernoulli m\ncondition y\nreturn x");
  check_mean(
      sample::sample(made, {.samples = 20'000}, Budget({.memory = std::size_t{80} << 20, .threads = 1})),
      2.0 / 3);
}

TEST_CASE("exact numbers stay exact beside a continuous draw") {
  // In doubles, 3 * (1/10) is above 3/10.
  const program::Program made = story(
      "k <- uniform_int 2 3\nx <- normal 0 1\ny <- normal (if k * (1/10) > 3/10 then 50 else x) 1\n"
      "condition (y = 0)\nreturn k");
  check_mean(sample::sample(made, {.samples = 20'000, .fresh_runs = false}), 2.5);
}
