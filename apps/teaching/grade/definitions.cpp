#include "bayesat/teaching/grade/definitions.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <span>

#include "bayesat/formats/files/text.hpp"
#include "bayesat/teaching/grade/spelling.hpp"
#include "bayesat/teaching/notation.hpp"

namespace bayesat::teaching {
namespace {

struct GateInput {
  std::string_view name;
  bool negated;
};

struct Definition {
  std::string_view name;
  bool is_or = false;
  std::vector<GateInput> inputs;
};

using Tokens = std::span<const std::string_view>;
using Columns = std::map<std::string, std::string, std::less<>>;

bool is_among(std::string_view token, std::string_view signs) {
  return signs.find(token) != std::string_view::npos;
}

/// Brackets and commas carry nothing within one gate, so OR(x1, x2) reads as x1 | x2 does.
Definition read_definition(std::string_view name, Tokens body) {
  const auto refuse = [&](std::string_view cause) {
    throw Unreadable(fmt::format("The definition of {} {}.", in_quotes(name), cause));
  };
  Definition definition{name};
  bool is_and = false, negated = false, after_parent = false;
  for (std::string_view token : body) {
    if (token == "v" && after_parent) token = "|";  // Anywhere else it is a vertex's name.
    if (is_among(token, "|+&*^,;")) after_parent = false;
    if (is_word(token)) {
      if (std::exchange(after_parent, true)) refuse("has no sign between two parents");
      definition.inputs.push_back({token, std::exchange(negated, false)});
    } else if (is_among(token, "!~-")) {
      negated = !negated;
    } else if (negated) {
      refuse("negates something that is no parent");
    } else if (is_among(token, "|+")) {
      definition.is_or = true;
    } else if (is_among(token, "&*^")) {
      is_and = true;
    } else if (!is_among(token, "(),;.")) {
      refuse("has a sign that is none of |, & and !");
    }
  }
  if (is_and && definition.is_or) refuse("mixes OR and AND, which takes more than one vertex");
  if (negated || definition.inputs.empty()) refuse("lacks a parent");
  if (definition.inputs.size() > 1 && !is_and && !definition.is_or) refuse("has neither | nor &");
  return definition;
}

std::vector<Definition> read_definitions(std::string_view text) {
  const std::vector<std::string_view> tokens = tokens_of(text);
  const auto opens = [&](std::size_t i) {
    return i + 1 < tokens.size() && tokens[i + 1] == "=" && is_word(tokens[i]);
  };
  std::vector<Definition> definitions;
  for (std::size_t start = 0, end = 0; start < tokens.size(); start = end) {
    if (!opens(start)) throw Unreadable("Write each vertex as NAME = PARENT | PARENT, or with & for AND.");
    for (end = start + 2; end < tokens.size() && !opens(end);) ++end;
    if (std::ranges::find(definitions, tokens[start], &Definition::name) != definitions.end()) {
      throw Unreadable(in_quotes(tokens[start]) + " is defined twice.");
    }
    definitions.push_back(read_definition(tokens[start], Tokens(tokens).subspan(start + 2, end - start - 2)));
  }
  return definitions;
}

Columns root_columns(const std::vector<std::string>& names) {
  Columns columns;
  for (std::size_t i = 0; i < names.size(); ++i) {
    std::string& column = columns[respelt(names[i])];
    for (std::size_t row = 0; row < std::size_t{1} << names.size(); ++row)
      column += (row >> i & 1) != 0 ? '1' : '0';
  }
  return columns;
}

std::string evaluate(const Definition& definition, const Columns& columns) {
  std::string result(columns.begin()->second.size(), definition.is_or ? '0' : '1');
  for (const GateInput& input : definition.inputs) {
    const std::string& column = columns.find(input.name)->second;
    for (std::size_t row = 0; row < result.size(); ++row) {
      const bool holds = (column[row] == '1') != input.negated;
      if (holds == definition.is_or) result[row] = holds ? '1' : '0';
    }
  }
  return result;
}

/// Definitions may come in any order, so each is evaluated once its parents have been.
void evaluate_all(std::vector<Definition> waiting, Columns& columns) {
  const auto known = [&](const GateInput& input) { return columns.contains(input.name); };
  while (!waiting.empty()) {
    const auto ready = std::ranges::find_if(
        waiting, [&](const Definition& each) { return std::ranges::all_of(each.inputs, known); });
    if (ready == waiting.end()) {
      const std::string_view lacking = std::ranges::find_if_not(waiting[0].inputs, known)->name;
      throw Unreadable(in_quotes(lacking) + " is not defined, or the definitions go round in a circle.");
    }
    if (!columns.emplace(ready->name, evaluate(*ready, columns)).second) {
      throw Unreadable(in_quotes(ready->name) + " is a root, and stays a fair coin.");
    }
    waiting.erase(ready);
  }
}

}  // namespace

std::string truth_table(const Key& key, std::string_view text) {
  std::vector<Definition> definitions = read_definitions(text);
  if (definitions.empty()) throw Unreadable("This defines no vertex.");
  for (const Definition& definition : definitions) {
    if (key.most_parents == 0 || definition.inputs.size() <= key.most_parents) continue;
    throw Unreadable(
        fmt::format("{} has more than {} parents.", in_quotes(definition.name), key.most_parents));
  }
  const std::string_view last = definitions.back().name;
  const std::string given = respelt(key.given);
  for (const Definition& standing : read_definitions(given)) {
    const bool replaced =
        std::ranges::find(definitions, standing.name, &Definition::name) != definitions.end();
    if (!replaced) definitions.push_back(standing);
  }
  Columns columns = root_columns(key.names);
  evaluate_all(std::move(definitions), columns);
  return columns.find(columns.contains("formula") ? "formula" : last)->second;
}

std::size_t first_difference(const std::string& table, const std::string& other) {
  return static_cast<std::size_t>(std::ranges::mismatch(table, other).in1 - table.begin());
}

std::string assignment_text(const Key& key, std::size_t row) {
  std::vector<std::string> values(key.names.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = fmt::format("{}={}", key.names[i], row >> i & 1);
  return joined(values, ", ");
}

}  // namespace bayesat::teaching
