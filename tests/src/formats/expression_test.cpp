#include "bayesat/formats/expression.hpp"

#include <bit>

#include "bayesat/base/random.hpp"
#include "bayesat/enumerate/models.hpp"
#include "bayesat/formats/file_kind.hpp"
#include "bayesat/support/catch.hpp"

using namespace bayesat;

namespace {

Circuit typed(const std::string& text) {
  return read_expression({"f.txt", text});
}

std::string complaint(const std::string& text) {
  try {
    typed(text);
  } catch (const InputError& error) {
    return error.what();
  }
  return "none";
}

/// Bit i is the value under the assignment whose binary digits i has, a lowest.
std::uint16_t truth_table(const Circuit& circuit) {
  unsigned table = 0;
  for (unsigned row = 0; row < 16; ++row) {
    Assignment values;
    for (const std::string& name : circuit.vocabulary.names)
      values.push_back((row >> (name[0] - 'a') & 1) != 0);
    table |= circuit.satisfied_by(values) ? 1U << row : 0;
  }
  return table;
}

struct Sample {
  std::string text;
  std::uint16_t table;
};

Sample random_sample(Random& random, int depth) {
  static const std::vector<Sample> atoms{{"a", 0xaaaa}, {"b", 0xcccc},    {"c", 0xf0f0},
                                         {"d", 0xff00}, {"true", 0xffff}, {"⊥", 0}};
  if (depth == 0 || random.below(5) == 0) return atoms[random.below(random.below(8) == 0 ? 6 : 4)];
  const auto spell = [&](const std::vector<std::string>& ways) { return ways[random.below(ways.size())]; };
  const Sample left = random_sample(random, depth - 1);
  const Sample right = random_sample(random, depth - 1);
  const auto join = [&](const std::vector<std::string>& ways, int table) {
    return Sample{"(" + left.text + spell(ways) + right.text + ")", static_cast<std::uint16_t>(table)};
  };
  switch (random.below(6)) {
    case 0:
      return {spell({"!", "~", "¬", "not ", "-"}) + left.text, static_cast<std::uint16_t>(~left.table)};
    case 1:
      return join({"&", " && ", "∧", " AND ", " /\\ ", " \\land "}, left.table & right.table);
    case 2:
      return join({"|", " || ", "∨", " or ", "\u00a0+\n"}, left.table | right.table);
    case 3:
      return join({" xor ", "⊕"}, left.table ^ right.table);
    case 4:
      return join({"->", " => ", "→", " implies "}, ~left.table | right.table);
    default:
      return join({"<->", " iff ", "↔"}, ~(left.table ^ right.table));
  }
}

}  // namespace

TEST_CASE("a typed CNF gives just its clauses, over its names in natural order") {
  const Formula expected = read_dimacs({"", "p cnf 3 2\n1 -2 0\n2 3 0\n"}).problem.formula;
  for (const char* text : {"(a | !b) & (b | c)", "(a ∨ ¬b) ∧ (b ∨ c)", "(a or not b) and (b or c)",
                           "\xef\xbb\xbf# two clauses\r\n(x1∨¬x2)\r\n(x2∨x10)\r\n", "(α | !β) & (β | γ)"}) {
    CAPTURE(text);
    CHECK(typed(text).formula == expected);
    CHECK(kind_of({"", text}) == FileKind::expression);
  }
  CHECK(typed("x10 | x2 | rain").vocabulary.names == std::vector<std::string>{"rain", "x2", "x10"});
}

TEST_CASE("operators bind as logicians expect") {
  const auto same = [](const char* bare, const char* full) {
    return truth_table(typed(bare)) == truth_table(typed(full));
  };
  CHECK(same("a | b & !c", "a | (b & (!c))"));
  CHECK(same("a -> b -> c", "a -> (b -> c)"));
  CHECK(same("a | b -> c <-> d", "((a | b) -> c) <-> d"));
  CHECK(same("a xor b xor c & d", "(a xor b) xor (c & d)"));
  CHECK(same("a | (b)(c)", "a | (b & c)"));
}

TEST_CASE("a nested formula means what it says, and its CNF has as many models") {
  Random random(1);
  for (int round = 0; round < 400; ++round) {
    const Sample sample = random_sample(random, 3);
    CAPTURE(sample.text);
    const Circuit circuit = typed(sample.text);
    REQUIRE(is_expression(sample.text));
    REQUIRE(truth_table(circuit) == sample.table);
    if (circuit.formula.variables > 12) continue;
    REQUIRE(enumerate::count(to_cnf(circuit)) == std::popcount(sample.table) >> (4 - circuit.inputs()));
  }
}

TEST_CASE("a slip is named, with its line and column") {
  CHECK(complaint("(a | b") == "f.txt:1:1: this '(' is never closed");
  CHECK(complaint("a ∨ b)") == "f.txt:1:6: this ')' closes nothing");
  CHECK(complaint("a &\n") == "f.txt:1:3: the formula ends after '&'");
  CHECK(complaint("a | b\nb | c") == "f.txt:2:1: expected an operator between 'b' and 'b'");
  CHECK(complaint("a | | b") == "f.txt:1:5: expected a name or '(' before '|'");
  CHECK(complaint(" # nothing") == "f.txt: the formula is empty");
  CHECK(complaint("a ^ b").ends_with("write '&' or 'xor'"));
  CHECK(complaint("a v b").ends_with("write '|'"));
  CHECK(complaint("1 | 2").find("starts with a digit") != std::string::npos);
  CHECK(complaint("a\u0305 | b").find("has no meaning") != std::string::npos);
}

TEST_CASE("a formula may be pasted from LaTeX, and may have square brackets") {
  const Circuit circuit = typed(R"([x_{10} \Rightarrow x_{2}] \land (x_2 \leftrightarrow \bot))");
  CHECK(circuit.vocabulary.names == std::vector<std::string>{"x_2", "x_10"});
  for (const bool two : {false, true}) {
    for (const bool ten : {false, true}) CHECK(circuit.satisfied_by({two, ten}) == (!two && !ten));
  }
  CHECK(complaint("[a | b)") == "f.txt:1:7: this ')' does not match the '[' that it closes");
  CHECK(complaint("x_{1 | b").find("has no meaning") != std::string::npos);
}

TEST_CASE("only parentheses have a limit") {
  const auto nested = [](std::size_t depth) {
    return std::string(depth, '(') + "a" + std::string(depth, ')');
  };
  CHECK(typed(nested(max_expression_depth)).inputs() == 1);
  CHECK(complaint(nested(1'000'000)).ends_with("nested more than 1000 deep"));
  std::string chain = std::string(100'000, '!') + "a";
  for (int i = 0; i < 30'000; ++i) chain += " -> a xor b";
  CHECK(typed(chain).satisfied_by({true, false}));
}

TEST_CASE("DIMACS and networks are not taken for typed formulas") {
  for (const char* text : {"p cnf 1 1\n1 0", "c | a table |\np cnf 1 0", "c and so on\n1 2 0", "-1 2 0",
                           "network a {}", "net\n{}", "BAYES\n1", "<BIF/>", "/* a */ network a {}"}) {
    CHECK_FALSE(is_expression(text));
  }
  for (const char* text : {"p & q", "c | d", "cold -> net", "-a", "w"}) CHECK(is_expression(text));
}

TEST_CASE("a damaged formula is read or refused, and nothing else") {
  Random random(2);
  const std::string bytes = "()!&|-<>#\\/ ab1\n\xe2\x88\xa8\xc2\xff";
  int refused = 0;
  for (int round = 0; round < 4000; ++round) {
    std::string text = random_sample(random, 3).text;
    for (int edit = random.below(3); edit >= 0; --edit) {
      text.replace(random.below(text.size() + 1), random.below(3), random.below(2),
                   bytes[random.below(bytes.size())]);
    }
    is_expression(text);
    refused += complaint(text) != "none" ? 1 : 0;
  }
  CHECK(refused > 2000);
  CHECK(refused < 4000);
}
