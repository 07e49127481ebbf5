#include "bayesat/independence/graphoid.hpp"

#include <algorithm>
#include <set>

#include "bayesat/base/random.hpp"
#include "bayesat/support/catch.hpp"

namespace bayesat::independence {
namespace {

using Statements = std::vector<Statement>;

/// Those with X and Y not empty.
Statements all_statements(unsigned variables) {
  Statements all;
  for (VariableSet first = 0; first < 1U << variables; ++first) {
    for (VariableSet second = 0; second < 1U << variables; ++second) {
      const Statement statement{first & ~second, first & second, second & ~first};
      if (statement.x != 0 && statement.y != 0) all.push_back(statement);
    }
  }
  return all;
}

Statements some_of(Random& random, Statements statements, std::size_t count) {
  random.shuffle(statements);
  statements.resize(count);
  return statements;
}

Statements next_steps(const Statements& known, const Statements& all) {
  Statements next;
  std::ranges::copy_if(all, std::back_inserter(next), [&](const Statement& statement) {
    return std::ranges::count(known, statement) == 0 && justify(known, statement);
  });
  return next;
}

/// Tries every way to go on for so many steps. A statement passed over at one step is not taken at a later
/// one.
bool derivable_in(std::size_t steps, Statements known, Statements candidates, const Statement& goal) {
  if (steps == 0 || justify(known, goal)) return steps > 0;
  if (steps == 1) return false;
  const Statements options = next_steps(known, candidates);
  known.emplace_back();
  for (const Statement& next : options) {
    known.back() = next;
    std::erase(candidates, next);
    if (derivable_in(steps - 1, known, candidates, goal)) return true;
  }
  return false;
}

TEST_CASE("the prover finds what the checker's own steps reach, in as few steps as any") {
  const Statements all = all_statements(4);
  std::size_t longest = 0;
  for (std::uint64_t seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Statements premises = some_of(random, all, random.between(2, 4));
    Statements closure = premises;
    for (Statements next; !(next = next_steps(closure, all)).empty();)
      closure.insert(closure.end(), next.begin(), next.end());
    for (const Statement& goal :
         {closure.back(), closure[random.below(closure.size())], all[random.below(all.size())]}) {
      const Proof proof = prove(premises, goal);
      REQUIRE(std::set(proof.consequences.begin(), proof.consequences.end()) ==
              std::set(closure.begin(), closure.end()));
      REQUIRE(proof.derivation.has_value() == (std::ranges::count(closure, goal) > 0));
      if (!proof.derivation) continue;
      REQUIRE_FALSE(first_flaw(premises, goal, *proof.derivation));
      REQUIRE((proof.shortest && proof.derivation->back().statement == goal));
      const std::size_t steps = step_count(*proof.derivation);
      if (steps == 0 || steps > 6) continue;
      REQUIRE_FALSE(derivable_in(steps - 1, premises, closure, goal));
      longest = std::max(longest, steps);
    }
  }
  CHECK(longest == 6);
}

TEST_CASE("derivations over six variables pass the checker, and damaged ones do not") {
  const Statements all = all_statements(6);
  for (std::uint64_t seed = 0; seed < 10; ++seed) {
    Random random(seed);
    const Statements premises = some_of(random, all, 4);
    const Statement goal = prove(premises, premises[0]).consequences.back();
    const Derivation derivation = *prove(premises, goal).derivation;
    REQUIRE_FALSE(first_flaw(premises, goal, derivation));
    Derivation damaged = derivation;
    damaged.back().statement.given |= 1U << 6;
    REQUIRE(first_flaw(premises, damaged.back().statement, damaged) == derivation.size() - 1);
    damaged = derivation;
    damaged.back().from[0] = derivation.size() - 1;
    REQUIRE(first_flaw(premises, goal, damaged) == derivation.size() - 1);
    damaged.pop_back();
    REQUIRE(first_flaw(premises, goal, damaged) == damaged.size());
    REQUIRE(first_flaw({}, goal, derivation) == 0);
  }
}

TEST_CASE("triviality needs no premise, and intersection is no axiom") {
  CHECK(step_count(*prove({}, {1, 2, 0}).derivation) == 1);
  CHECK_FALSE(first_flaw({}, {0, 2, 1}, *prove({}, {0, 2, 1}).derivation));
  CHECK_FALSE(prove(Statements{{1, 2, 4}, {1, 4, 2}}, {1, 0, 6}).derivation);
}

TEST_CASE("statements are read as people write them") {
  std::vector<std::string> names{"A", "B", "C", "D"};
  for (const char* typed : {"I(A, D, {B, C})", "I({A},{D},{C,B})", " I(A, D, B∪C) ", "I(A; D; B, C)",
                            "(A, D, B C)", "A _||_ B, C | D", "(A ⊥ {B, C} | D)"})
    CHECK(text(parse_statement(typed, names), names) == "I(A, D, {B, C})");
  for (const char* typed : {"I(A, {}, B)", "I(A,∅,B)", "I(A,,B)", "A ⫫ B"})
    CHECK(text(parse_statement(typed, names), names) == "I(A, {}, B)");
  CHECK_THROWS_WITH(parse_statement("I(A, B)", names), Mentions("three sets"));
  CHECK_THROWS_WITH(parse_statement("I(A, B | C)", names), Mentions("in the middle"));
  CHECK_THROWS_WITH(parse_statement("I(A, A, B)", names), Mentions("two of its sets hold A"));
  CHECK_THROWS_WITH(parse_statement("I(A, B, E F G H I J K)", names), Mentions("10 variables"));
}

TEST_CASE("a damaged statement is read or refused") {
  for (std::uint64_t seed = 0; seed < 3000; ++seed) {
    Random random(seed);
    std::string typed = random.coin() ? "I(A, {B, C}, D∪E)" : "A _||_ B, C | D";
    for (int i = 0; i < 2; ++i) typed[random.below(typed.size())] = "I(){},;|_ A"[random.below(12U)];
    std::vector<std::string> names;
    try {
      const Statement read = parse_statement(typed, names);
      REQUIRE(((read.x & read.y) | (read.x & read.given) | (read.y & read.given)) == 0);
    } catch (const InputError& error) {
      REQUIRE_THAT(error.what(), Mentions("statement"));
    }
  }
}

}  // namespace
}  // namespace bayesat::independence
