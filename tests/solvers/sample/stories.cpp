#include "stories.hpp"

#include <fmt/core.h>

#include "bayesat/support/paths.hpp"

namespace bayesat::testing {

program::Program story(const std::string& text) {
  return read_story({"test.story", text});
}

program::Program instance(const std::string& file) {
  return read_story(read_input(source_path("instances/programs/" + file)));
}

std::string random_story(Random& random) {
  std::string text =
      "def walk n at = if n <= 0 then return at else {\n  up <- bernoulli (2/5)\n"
      "  walk (n - 1) (if up then (at + 1) % 3 else at)\n}\nx0 <- uniform_int 0 2\n";
  // Every name holds 0, 1 or 2. {0} is the new name, and the others are earlier ones.
  const std::vector<std::string> lines{
      "{0} <- uniform_int 0 {1}",
      "{0} <- categorical [1, {1}, {2} + 1]",
      "{0} <- categorical [[1, 2, 3], [{2}, 1, 1], [0, 1, 4]][{1}]",
      "{0} <- if {1} = 1 or {2} > {3} then uniform_int 1 2 else return {2}",
      "{0} <- walk {1} {2}",
      "{0} <- return {1}",
      "let {0} = [{1}, {2}, 1][{3}]",
      "let ({0}, {0}') = if {1} < 2 and {2} != 0 then ({3}, 0) else (1, 1 / 0)",
      "{0} <- categorical [1, {1} + 1, 2]\ncondition ({0} = {2})",
      "{0} <- walk 1 {1}\ncondition ({0} = {2})",
      "{0} <- uniform_int 0 2\ncondition (({0}, {1}) != ({2}, 1))",
      "{0} <- if {1} > 0 then {{\n  s <- bernoulli ({2} / 4 + 1/4)\n  condition s\n  return ({1} / {1})\n}} "
      "else return 2",
      "{0}' <- for i in 0..{1} {{\n  s <- bernoulli ((i + 2) / 5)\n  condition (not s)\n  uniform_int 0 "
      "1\n}}\nlet {0} = {0}'[{1}]"};
  const std::uint32_t count = random.between(2, 6);
  for (std::uint32_t i = 1; i <= count; ++i) {
    const auto earlier = [&] { return fmt::format("x{}", random.below(i)); };
    const std::array names{earlier(), earlier(), earlier()};
    text += fmt::format(fmt::runtime(lines[random.below(lines.size())]), fmt::format("x{}", i), names[0],
                        names[1], names[2]) +
            "\n";
  }
  return text + fmt::format("return (x{} + x{} / 2)\n", count, random.below(count));
}

std::vector<sample::Options> every_chain() {
  std::vector<sample::Options> all;
  for (const auto sampler : {sample::Sampler::mh, sample::Sampler::gibbs}) {
    for (int level = 0; level < 3; ++level) {
      all.push_back({.sampler = sampler, .sweeps = level > 0, .compiles = level > 1});
    }
  }
  return all;
}

void check_mean(const sample::Sampled& sampled, double truth) {
  const program::Statistics& statistics = sampled.components.at(0).statistics;
  CHECK(std::abs(statistics.mean - truth) <= 4.5 * statistics.standard_error + 1e-9);
}

void check_same_means(const sample::Sampled& first, const sample::Sampled& second) {
  for (std::size_t part = 0; part < first.components.size(); ++part) {
    const program::Statistics& one = first.components[part].statistics;
    const program::Statistics& other = second.components.at(part).statistics;
    CHECK(std::abs(one.mean - other.mean) <= 5 * std::hypot(one.standard_error, other.standard_error));
  }
}

}  // namespace bayesat::testing
