// A derivation as a student types it: statements I(X, Z, Y) in order. Numbers and the axioms' names may stand
// between them, and are not checked, since the exercise asks only for each step's result.
#include <fmt/core.h>

#include <algorithm>

#include "bayesat/independence/derivation.hpp"
#include "bayesat/teaching/grade/mark.hpp"
#include "bayesat/teaching/grade/tokens.hpp"
#include "bayesat/teaching/grade/vocabulary.hpp"

namespace bayesat::teaching {
namespace {

using independence::Statement;
using independence::VariableSet;
using Statements = std::vector<Statement>;

/// Reads what follows "I(", up to the parenthesis that closes it. Semicolons divide the sets if there are
/// any, and else the commas outside braces.
Statement read_statement(const Tokens& tokens, std::size_t& at, const std::vector<std::string>& names) {
  std::vector<VariableSet> by_commas{0}, by_semicolons{0};
  for (int depth = 1; depth > 0;) {
    if (++at == tokens.size()) throw Unreadable("A parenthesis is not closed.");
    const std::string& token = tokens[at];
    depth += token == "(" ? 1 : token == ")" ? -1 : 0;
    if (depth == 1 && token == ",") by_commas.push_back(0);
    if (depth == 1 && token == ";") by_semicolons.push_back(0);
    if (is_among(token, "( ) , ; AND NONE")) continue;
    for (const std::size_t name : names_in(token, names)) {
      by_commas.back() |= VariableSet{1} << name;
      by_semicolons.back() |= VariableSet{1} << name;
    }
  }
  const std::vector<VariableSet>& sets = by_semicolons.size() > 1 ? by_semicolons : by_commas;
  if (sets.size() != 3 || (sets[0] & sets[1]) != 0 || ((sets[0] | sets[1]) & sets[2]) != 0)
    throw Unreadable(
        "I(X, Z, Y) takes three sets that share no variable. Write {A, B} for several, and {} for none.");
  return {sets[0], sets[1], sets[2]};
}

Statements read_statements(std::string_view typed, const std::vector<std::string>& names) {
  const Tokens tokens = rewritten(tokenize(typed, topic::derivations), topic::derivations);
  Statements statements;
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    if (tokens[at] == "i" && at + 1 < tokens.size() && tokens[at + 1] == "(") {
      statements.push_back(read_statement(tokens, ++at, names));
    } else if (!is_number(tokens[at]) && !is_among(tokens[at], "( ) , ; AND NONE")) {
      refuse_token(tokens[at]);
    }
  }
  if (statements.empty()) throw Unreadable("Write each step as I(X, Z, Y).");
  return statements;
}

bool contains(const Statements& known, const Statement& step) {
  return std::find(known.begin(), known.end(), step) != known.end();
}

/// Adds the step to what is known, if an axiom gives it.
bool derive(Statements& known, const Statement& step) {
  if (contains(known, step)) return true;
  if (!independence::justify(known, step)) return false;
  known.push_back(step);
  return true;
}

/// Whether the steps would hold in some other order, as when a proof is written from its goal backwards.
bool hold_in_some_order(Statements known, Statements steps) {
  while (std::erase_if(steps, [&](const Statement& step) { return derive(known, step); }) > 0) {
  }
  return steps.empty();
}

/// The name of the false rule that would give `step`, and what to say of it.
std::pair<std::string, std::string> false_rule(const Statements& known, const Statement& step) {
  for (const Statement& a : known) {
    for (const Statement& b : known) {
      if (a.x != step.x || b.x != step.x || (a.y | b.y) != step.y) continue;
      if (a.given == step.given && b.given == step.given)
        return {"composition", " Independence of Y and of W does not give independence of both together."};
      if (a.given == (step.given | b.y) && b.given == (step.given | a.y))
        return {"intersection", " That would be intersection, which holds for positive distributions only."};
    }
  }
  Statements mirrored = known;
  for (const Statement& each : known) mirrored.push_back({each.y, each.given, each.x});
  if (independence::justify(mirrored, step) ||
      independence::justify(mirrored, {step.y, step.given, step.x})) {
    return {"silent-symmetry", " The other axioms work on the third set: symmetry is a step of its own."};
  }
  for (const Statement& each : known) {
    if (each.x == step.x && each.y == step.y)
      return {"changed-condition",
              " Adding to the condition, or taking from it, can destroy an independence."};
  }
  return {"", " Take one axiom at a time."};
}

}  // namespace

Mark mark_derivation(const Key& key, std::string_view answer) {
  Statements known = read_statements(key.given, key.names);
  const Statements steps = read_statements(answer, key.names);
  for (const Statement& step : steps) {
    if (derive(known, step)) continue;
    if (hold_in_some_order(known, steps)) throw Unreadable("The steps hold, but not in this order.");
    const auto [name, advice] = false_rule(known, step);
    return {Outcome::wrong,
            fmt::format("No axiom gives {} from what stands before it.{}", text(step, key.names), advice),
            name};
  }
  if (contains(known, read_statements(key.right[0], key.names).back())) return {Outcome::right, "Right."};
  return {Outcome::wrong, "Each step holds, but none is the goal.", "incomplete"};
}

}  // namespace bayesat::teaching
