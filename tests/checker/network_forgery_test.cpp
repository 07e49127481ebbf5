// The rules for networks, each used once where it holds and once where it would prove something false.
#include <fstream>

#include "bayesat/support/catch.hpp"
#include "bayesat/support/paths.hpp"
#include "proved.hpp"

namespace bayesat::testing {
namespace {

std::string coin(const std::string& name) {
  return "variable " + name + " { type discrete [ 2 ] { yes, no }; }\n";
}

/// B is never yes when A is no. C stands apart, and is never no.
const std::string three = "network three { }\n" + coin("A") + coin("B") + coin("C") +
                          "probability ( A ) { table 0.25, 0.75; }\n"
                          "probability ( B | A ) { (yes) 0.4, 0.6; (no) 0, 1; }\n"
                          "probability ( C ) { table 1, 0; }\n";
const std::string b_is_yes = "evidence ; sum ; query B = yes ; sum A B * * ; ";

std::string inferred(const std::string& model, const std::string& steps, const std::string& key = "exact") {
  return proved(model, certificate("infer " + steps), key);
}

std::string of_b(const std::string& plan) {
  return inferred(three, "evidence ; sum ; query B = yes ; sum " + plan + " ;");
}

std::string sentence(const std::string& model, const std::string& steps) {
  std::stringbuf text(certificate("infer " + steps));
  return checker::check(model, text).sentence;
}

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

}  // namespace

TEST_CASE("a plan takes each table that matters, once, and joins them all") {
  for (const char* plan : {"A B * *", "B A * *", "A * B *", "C A B * * *", "A C * B * *"})
    CHECK(of_b(plan) == "1/10");
  CHECK_THAT(of_b("A *"), Mentions("a table is left out"));
  CHECK_THAT(of_b("B *"), Mentions("a parent is left out"));
  CHECK_THAT(of_b("A B * A * *"), Mentions("used twice"));
  CHECK_THAT(of_b("A B *"), Mentions("not joined"));
  CHECK_THAT(of_b("A B * * *"), Mentions("lacks a table"));
  CHECK_THAT(of_b("A D * *"), Mentions("unknown"));
  CHECK_THAT(inferred(three, "evidence ; sum ; query C 2 2 ; sum ;"), Mentions("left out"));
  CHECK_THAT(inferred(three, "evidence B = no ; sum ; query A = no ; sum A B * * ;"), Mentions("left out"));
  CHECK_THAT(inferred(three, "evidence B = no ; sum A B * * ; query A = no ; sum A * ;"),
             Mentions("left out"));
}

TEST_CASE("only zeros rule out a state") {
  CHECK(of_b("! A no B A B * *") == "1/10");
  CHECK_THAT(of_b("! A yes B A B * *"), Mentions("not 0"));
  CHECK_THAT(of_b("! A no A A B * *"), Mentions("not 0"));
  CHECK_THAT(of_b("! A no C A B * *"), Mentions("not 0"));
  // The query rules that state out, and the evidence alone does not.
  CHECK_THAT(inferred(three, "evidence ; sum ! A no B A * ; query B = yes ; sum A B * * ;"),
             Mentions("not 0"));
}

TEST_CASE("a likelihood has a weight for each state, and none is negative") {
  CHECK(inferred(three, "evidence A 3 1 ; sum A * ; query A = yes ; sum A * ;") == "1/2");
  CHECK(inferred(three, "evidence ; sum ; query A 8 4 ; sum A * ;") == "5");
  CHECK_THAT(inferred(three, "evidence A 3 ; sum A * ; query A = yes ; sum A * ;"), Mentions("fraction"));
  CHECK_THAT(inferred(three, "evidence A 4 -1 ; sum A * ; query A = yes ; sum A * ;"), Mentions("negative"));
}

TEST_CASE("impossible evidence proves nothing, even far from the query") {
  const std::string ending = GENERATE("", "above 1/2", "above 0", "at-least 0", "above 1", "above -1 exact");
  for (const char* evidence : {"C = no", "C = yes C = no", "C 0 1"}) {
    CHECK_THAT(
        inferred(three,
                 std::string("evidence ") + evidence + " ; sum C * ; query A = yes ; sum A C * * ; " + ending,
                 "above"),
        Mentions("probability 0"));
  }
}

TEST_CASE("a verdict is by bounds where they decide, and by the fraction where they do not") {
  CHECK(inferred(three, b_is_yes + "above 0.09", "above") == "true");
  CHECK(inferred(three, b_is_yes + "above 0.09") == "no such key");
  CHECK(inferred(three, b_is_yes + "above 0.09 exact") == "1/10");
  CHECK(inferred(three, b_is_yes + "at-least 0.11", "above") == "false");
  CHECK(inferred(three, b_is_yes + "above 0.1", "above") == "false");
  CHECK(inferred(three, b_is_yes + "above 0.1", "tie") == "true");
  CHECK(inferred(three, b_is_yes + "at-least 0.1", "above") == "true");

  // These entries have more digits than the bounds keep, and the first is rounded away altogether.
  const std::string tiny = replaced(three, "0.25, 0.75", "1e-100, 0." + std::string(100, '9'));
  CHECK(inferred(tiny, b_is_yes + "above 4e-101", "tie") == "true");
  CHECK(inferred(tiny, b_is_yes + "above 3.9e-101", "above") == "true");
  CHECK(inferred(tiny, b_is_yes + "above 4.1e-101", "above") == "false");
  CHECK(inferred(tiny, b_is_yes + "above 0", "above") == "true");
}

TEST_CASE("the checker says in words what it has proved") {
  CHECK(sentence(three, b_is_yes) == "Pr(B=yes) is 1/10.");
  CHECK(sentence(three, b_is_yes + "above 1/2") == "Pr(B=yes) is less than 1/2.");
  CHECK(sentence(three, "evidence C = yes A 3 1 ; sum A C * * ; query A = yes ; sum A C * * ; above 0.5") ==
        "Pr(A=yes given C=yes, A weighted by 3 1) is 1/2, which is a tie with 1/2.");
}

TEST_CASE("a plan cannot ask for a huge table") {
  // Three roots of 500 states each, joined before their children, would need 125 million entries.
  std::string model = "network wide { }\n", roots, children;
  for (int i = 0; i < 3; ++i) {
    const std::string root = "R" + std::to_string(i), child = "C" + std::to_string(i);
    std::string states, row;
    for (int state = 0; state < 500; ++state) {
      states += " s" + std::to_string(state);
      row += " 0.002";
    }
    model += "variable " + root;
    model.append(" { type discrete [ 500 ] {").append(states).append(" }; }\n").append(coin(child));
    model.append("probability ( ").append(root).append(" ) { table").append(row).append("; }\n");
    model.append("probability ( ")
        .append(child)
        .append(" | ")
        .append(root)
        .append(" ) { default 0.5 0.5; }\n");
    roots += root + " * ";
    children += child + " * ";
  }
  CHECK_THAT(inferred(model, "evidence ; sum " + roots + children + "; query ; sum ;"),
             Mentions("too large"));
  CHECK_THAT(inferred(model + coin("D") + "probability ( D | R0, R1, R2 ) { default 1 0; }", ""),
             Mentions("too large"));
}

TEST_CASE("notes add names and findings, and change the meaning of no name") {
  const std::string renamed =
      "// bayesat v1 variable-name B my%20B\n// bayesat v1 state-name B yes %3C5\n" + three;
  CHECK(sentence(renamed, "evidence ; sum ; query my%20B = %3C5 ; sum A my%20B * * ;") ==
        "Pr(my B=<5) is 1/10.");
  CHECK_THAT(inferred(renamed, "evidence ; sum ; query ; sum A B * my%20B * * ;"), Mentions("used twice"));
  CHECK_THAT(inferred("// bayesat v1 state-name B yes no\n" + three, b_is_yes), Mentions("twice"));
  CHECK_THAT(inferred("// bayesat v1 variable-name A B\n" + three, b_is_yes), Mentions("twice"));

  const std::string given = three + "//bayesat v1 given A yes";
  CHECK(sentence(given, "evidence ; sum A * ; query B = yes ; sum A B * * ;") ==
        "Pr(B=yes given the noted findings) is 2/5.");
  CHECK_THAT(inferred(given, b_is_yes), Mentions("left out"));
}

TEST_CASE("the checker refuses BIF that is no network, or that it might misread") {
  const auto [from, to] = GENERATE(table<std::string, std::string>({
      {"( A ) { table 0.25, 0.75; }", "( A | B ) { default 0.25, 0.75; }"},
      {"( C ) { table 1, 0; }", "( C | C ) { default 1, 0; }"},
      {"( C ) { table 1, 0; }", "( C | A, A ) { default 1, 0; }"},
      {"probability ( C ) { table 1, 0; }", ""},
      {"table 1, 0; }", "table 1, 0; } probability ( C ) { table 0, 1; }"},
      {"table 1, 0;", "table 1, 0; default 0, 1;"},
      {"table 1, 0;", "table 1, 0, 0;"},
      {"table 1, 0;", "table 1.1, -0.1;"},
      {"table 1, 0;", "table 0.9, 0;"},
      {"table 1, 0;", "table 1, nan;"},
      {"(no) 0, 1;", ""},
      {"(no) 0, 1;", "(no) 0, 1; (no) 1, 0;"},
      {"(no) 0, 1;", "(no, no) 0, 1;"},
      {"yes, no", "yes, yes"},
      {"yes, no", "yes, no, not sure"},
      {"yes, no", R"(yes, "n\o")"},
      {"variable C", "variable A"},
      {"discrete", "continuous"},
      {"network three", "network a://b { }\n"},
      {"three {", "three { property credal-set constant-density-bounded 1.2;"},
      {"network", "// bayesat v2 given A yes\nnetwork"},
      {"network", "// bayesat v1 given A\nnetwork"},
      {"table 1, 0; }", "table 1, 0; } /* "},
  }));
  CAPTURE(to);
  CHECK_THAT(inferred(replaced(three, from, to), b_is_yes), Mentions("bayesat convert"));
}

TEST_CASE("the checker reads rounded rows, and comments only where they are comments") {
  CHECK(inferred(replaced(three, "0.25, 0.75", "0.333, 0.666"), b_is_yes) == "2/15");
  CHECK(inferred(three + "// bayesat verified this\n", b_is_yes) == "1/10");
  CHECK(inferred(replaced(three, "(no) 0,", "(no) -1e-7,"), b_is_yes) == "1/10");
  CHECK(inferred(replaced(three, "(yes) 0.4, 0.6;", "default 1, 0; property at http://x; (yes) 2/5 3/5;\n"),
                 b_is_yes) == "1/10");
  CHECK(inferred(replaced(three, "(yes) 0.4, 0.6;", "table 1 1 0 0; // x\r(yes) .4/* 1 */.6;"), b_is_yes) ==
        "1/10");
}

TEST_CASE("the page on networks starts with a certificate that holds") {
  const std::string page =
      (std::ostringstream() << std::ifstream(source_path("docs/certificates/networks.md")).rdbuf()).str();
  const auto block = [&](const char* first) {
    const std::size_t start = page.find(first);
    return page.substr(start, page.find("```", start) - start);
  };
  CHECK(proved(block("network pump"), block("bayesat-certificate 1"), "above") == "true");
}

}  // namespace bayesat::testing
