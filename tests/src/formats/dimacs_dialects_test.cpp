// The lines that other counters read and write, each held to the count that it means.
#include "bayesat/enumerate/models.hpp"
#include "bayesat/formats/dimacs.hpp"
#include "bayesat/number/decimal.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_models.hpp"

namespace bayesat {
namespace {

DimacsFile read_dialect(const std::string& text) {
  return read_dimacs({"f.cnf", text});
}

std::string count_of(const std::string& text) {
  const DimacsFile file = read_dialect(text);
  const Rational count = enumerate::count(file.problem).count;
  const DimacsFile back = read_dialect(written_text([&](Output& output) { write_dimacs(output, file); }));
  CHECK(back.problem.formula == file.problem.formula);
  CHECK(back.comments == file.comments);
  CHECK(back.inputs() == file.inputs());
  CHECK(enumerate::count(back.problem).count == count);
  return std::string(competition_type(file.problem)) + " " + count.get_str();
}

const std::string one_or_two = "p cnf 2 1\n1 2 0\n";

}  // namespace

TEST_CASE("each counter's lines give its count") {
  const auto [lines, count] = GENERATE(table<std::string, std::string>({
      {"c MUST MULTIPLY BY 8 0", "mc 24"},
      {"c MUST MULTIPLY BY 1", "mc 3"},
      {"c MUST MULTIPLY BY 0 0", "mc 0"},
      {"c must multiply by 22", "mc 66"},
      {"c MUST MULTIPLY BY 2**3", "mc 24"},
      {"c MUST MUTIPLY BY 2^2", "mc 12"},
      {"c MUST SHIFT BY 3 0", "mc 24"},
      {"c MUST MULTIPLY BY 4/5 0", "wmc 12/5"},
      {"c MUST MULTIPLY BY -2 0\nc p show 1 0", "pwmc -4"},
      {"c t mc\nc p show 1 0\nc p optshow 1 0\nc p exist 2 0\nc red 1 2 0\nc MUST MULTIPLY BY 6 0", "pmc 12"},
      {"c p show 0\nc p optshow 1 0\nc p weight 1 3 0\nc p weight -1 2 0", "pwmc 5"},
      {"c weights 0.25 0.75 0.5 0.5", "wmc 5/8"},
      {"c weights 1 0 0.5 0", "wmc 1/2"},
      {"w 1 0.25 0\nw -1 0.75 0\nw 2 1 0\nw -2 1 0", "wmc 5/4"},
      {"c P SHOW 1 0", "pmc 2"},
      {"C IND 1 0", "pmc 2"},
      {"cp show 1 0", "pmc 2"},
      {"c T WMC\nc p Weight 1 2 0\nc p WEIGHT -1 1 0", "wmc 5"},
      {"%\n0\nc p show 1 0", "pmc 2"},
      {"x1 2 0", "mc 2"},
      {"x -1 2 0", "mc 1"},
      {"x 0", "mc 0"},
      {"c p edge 3 0\nc p is 0.5\nc weights are even\nc must multiply by hand\nc seed 1 0\nc 1 rain", "mc 3"},
  }));
  CAPTURE(lines);
  CHECK(count_of(one_or_two + lines) == count);
}

TEST_CASE("the 2020 competition's headers are read") {
  CHECK(count_of("p pcnf 2 1 1\n1 2 0\nvp 1 0\n") == "pmc 2");
  CHECK(count_of("p wcnf 2 1\nw 1 0.25 0\nw -1 0.75 0\n1 2 0\n") == "wmc 5/4");
  CHECK(count_of("p wcnf 2 1\nw 1 1.5 0\n1 2 0\n") == "wmc 4");
}

TEST_CASE("a line that may change the count is never passed over") {
  for (const std::string line : {"c p shown 1 0", "c p weigth 1 0.3", "c p weights 1 0.3 0", "c p ind 1 0",
                                 "c show 1 2 0", "c weight 1 0.3", "c wieghts 0.5 0.5 1 0.5", "c ind: 1 0",
                                 "c pshow 1 0", "cr 1 0", "c projection 1 0", "c MUST MULTIPLY 8",
                                 "c p protected 1 0", "c p\u00a0show 1 0", "c\u00a0ind 1 0"}) {
    CAPTURE(line);
    CHECK_THROWS_WITH(read_dialect(one_or_two + line), Mentions("f.cnf:3") && Mentions("looks like"));
  }
  const auto [text, cause] = GENERATE(table<std::string, std::string>({
      {one_or_two + "c weights 0.5 0.5", "two numbers for each"},
      {one_or_two + "c MUST SHIFT BY 1\nc MUST MULTIPLY BY 2", "second factor"},
      {one_or_two + "c MUST SHIFT BY 99999999999", "power of two"},
      {one_or_two + "c p weight 1 0.5+0.1i 0", "complex"},
      {one_or_two + "c p weight 1 0.5 + 0.1i 0", "complex"},
      {one_or_two + "w -1 0.5 0", "list every literal"},
      {one_or_two + "c t pmc", "onto what"},
      {one_or_two + "c max 1 0", "Max#SAT"},
      {one_or_two + "%\n-1 0", "goes on here"},
      {"p cnf 2 1\na 1 0\ne 2 0\n1 2 0", "quantified"},
      {"p cnf 2 1\ne 1 0\nr 0.5 2 0\n1 2 0", "stochastic"},
      {"p wcnf 2 1\n7 1 2 0", "MaxSAT"},
      {"c new style\n7 1 0\nh 1 2 0", "MaxSAT"},
      {"// ~->[DNET-1]->~\nbnet t { }", "Netica"},
      {"net n\n{\nnode A {};\n};", "DSL"},
      {"belief network \"n\"\nnode A {}", "DSC"},
  }));
  CHECK_THROWS_WITH(read_dialect(text), Mentions(cause));
}

TEST_CASE("XOR lines and a factor count as their definitions say") {
  Random random(5);
  for (int round = 0; round < 60; ++round) {
    constexpr std::uint32_t variables = 4;
    std::vector<std::int64_t> literals(random.below(8));
    std::string text = "p cnf 4 1\n1 -2 0\nx";
    for (std::int64_t& literal : literals) {
      literal = static_cast<std::int64_t>(1 + random.below(variables)) * (random.coin() ? 1 : -1);
      text += std::to_string(literal) + " ";
    }
    const unsigned factor = literals.size() > 6 ? 1 : static_cast<unsigned>(random.below(30));
    unsigned models = 0;
    for (unsigned trues = 0; trues < 1U << variables; ++trues) {
      bool odd = false;
      for (const std::int64_t literal : literals)
        odd ^= (trues >> (std::abs(literal) - 1) & 1) == (literal > 0);
      models += odd && (trues & 3) != 2 ? 1 : 0;
    }
    const DimacsFile file = read_dialect(text + "0\nc MUST MULTIPLY BY " + std::to_string(factor));
    CAPTURE(text, factor);
    REQUIRE(file.inputs() == variables);
    REQUIRE(enumerate::count(file.problem).count == models * factor);
  }
}

}  // namespace bayesat
