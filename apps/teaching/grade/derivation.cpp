#include "bayesat/teaching/grade/derivation.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bayesat/independence/derivation.hpp"
#include "bayesat/teaching/grade/spelling.hpp"

namespace bayesat::teaching {
namespace {

using independence::Statement;
using independence::VariableSet;
using Statements = std::vector<Statement>;

/// `inside` is what stands between the parentheses. Semicolons divide it if it has any, and else the commas
/// outside braces.
Statement read_statement(std::span<const std::string_view> inside, const std::vector<std::string>& names) {
  const std::string_view divider = std::ranges::count(inside, ";") > 0 ? ";" : ",";
  std::vector<VariableSet> sets{0};
  bool in_braces = false;
  for (const std::string_view token : inside) {
    if (token == "{" || token == "}") in_braces = token == "{";
    if (token == divider && !in_braces) sets.push_back(0);
    if (!is_word(token)) continue;
    for (const std::size_t name : names_in(token, names)) sets.back() |= VariableSet{1} << name;
  }
  if (sets.size() != 3)
    throw Unreadable("I(X, Z, Y) takes three sets. Write {A, B} for several, and {} for none.");
  if ((sets[0] & sets[1]) != 0 || ((sets[0] | sets[1]) & sets[2]) != 0) {
    throw Unreadable("The three sets of a statement share no variable.");
  }
  return {sets[0], sets[1], sets[2]};
}

template <class Holds>
bool any_pair(const Statements& known, Holds holds) {
  return std::ranges::any_of(known, [&](const Statement& first) {
    return std::ranges::any_of(known, [&](const Statement& second) { return holds(first, second); });
  });
}

/// The name of the false rule that would give `step`, and what to say of it.
std::pair<std::string, std::string> false_rule(const Statements& known, const Statement& step) {
  const auto unites = [&](const Statement& a, const Statement& b) {
    return a.x == step.x && b.x == step.x && (a.y | b.y) == step.y;
  };
  if (any_pair(known, [&](auto& a, auto& b) {
        return unites(a, b) && a.given == step.given && b.given == step.given;
      })) {
    return {"composition", " Independence of Y and of W does not give independence of both together."};
  }
  if (any_pair(known, [&](auto& a, auto& b) {
        return unites(a, b) && a.given == (step.given | b.y) && b.given == (step.given | a.y);
      })) {
    return {"intersection", " That would be intersection, which holds for positive distributions only."};
  }
  Statements mirrored = known;
  for (const Statement& each : known) mirrored.push_back({each.y, each.given, each.x});
  if (independence::justify(mirrored, step) ||
      independence::justify(mirrored, {step.y, step.given, step.x})) {
    return {"silent-symmetry", " The other axioms work on the third set: symmetry is a step of its own."};
  }
  if (std::ranges::any_of(known,
                          [&](const Statement& each) { return each.x == step.x && each.y == step.y; })) {
    return {"changed-condition", " Adding to the condition, or taking from it, can destroy an independence."};
  }
  return {"", " Take one axiom at a time."};
}

}  // namespace

Statements read_statements(std::string_view typed, const std::vector<std::string>& names) {
  const std::string text = respelt(typed);
  const std::vector<std::string_view> tokens = tokens_of(text);
  Statements statements;
  for (auto at = tokens.begin(); tokens.end() - at >= 2; ++at) {
    if (at[0] != "i" || at[1] != "(") continue;
    const auto end = std::find(at, tokens.end(), ")");
    if (end == tokens.end()) throw Unreadable("A parenthesis is not closed.");
    statements.push_back(read_statement({at + 2, end}, names));
    at = end;
  }
  if (statements.empty()) throw Unreadable("Write each step as I(X, Z, Y).");
  return statements;
}

Mark mark_derivation(const Key& key, std::string_view answer) {
  Statements known = read_statements(key.given, key.names);
  for (const Statement& step : read_statements(answer, key.names)) {
    if (std::ranges::count(known, step) > 0) continue;
    if (!independence::justify(known, step)) {
      const auto [name, advice] = false_rule(known, step);
      return {Outcome::wrong,
              fmt::format("No axiom gives {} from what stands before it.{}", text(step, key.names), advice),
              name};
    }
    known.push_back(step);
  }
  if (std::ranges::count(known, read_statements(key.right[0], key.names).back()) > 0)
    return {Outcome::right, "Right."};
  return {Outcome::wrong, "Each step holds, but none is the goal.", "incomplete"};
}

}  // namespace bayesat::teaching
