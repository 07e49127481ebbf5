#include "bayesat/independence/statement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "bayesat/base/error.hpp"

namespace bayesat::independence {
namespace {

constexpr char word = 'w';
constexpr char blank = ' ';
constexpr char independent = '!';

struct Token {
  char kind;
  std::string_view spelling;
};

/// A longer spelling stands before any that begins it.
constexpr Token signs[] = {
    {independent, "_||_"},
    {independent, "_|_"},
    {independent, "⊥⊥"},
    {independent, "⊥"},
    {independent, "⟂"},
    {independent, "⫫"},
    {'|', "|"},
    {'(', "("},
    {')', ")"},
    {'{', "{"},
    {'}', "}"},
    {',', ","},
    {';', ";"},
    {blank, "∪"},
    {blank, "+"},
    {blank, "∅"},
    {blank, "Ø"},
    {blank, " "},
    {blank, "\t"},
    {blank, "\r"},
    {blank, "\n"},
    {blank, "\u00a0"},
};

const Token* sign_at(std::string_view text) {
  const auto* sign =
      std::ranges::find_if(signs, [&](const Token& it) { return text.starts_with(it.spelling); });
  return sign == std::end(signs) ? nullptr : sign;
}

std::vector<Token> tokens_of(std::string_view text) {
  std::vector<Token> tokens;
  while (!text.empty()) {
    std::size_t length = 0;
    while (length < text.size() && sign_at(text.substr(length)) == nullptr) ++length;
    const Token token = length > 0 ? Token{word, text.substr(0, length)} : *sign_at(text);
    if (token.kind != blank) tokens.push_back(token);
    text.remove_prefix(token.spelling.size());
  }
  return tokens;
}

[[noreturn]] void refuse(std::string_view typed, std::string_view cause) {
  throw InputError(fmt::format("cannot read the statement '{}': {}", typed, cause));
}

VariableSet variable_named(std::string_view name, std::vector<std::string>& names) {
  const auto position = static_cast<std::size_t>(std::ranges::find(names, name) - names.begin());
  if (position >= max_statement_variables) {
    throw InputError(fmt::format("statements may have {} variables in all, and '{}' is one more",
                                 max_statement_variables, name));
  }
  if (position == names.size()) names.emplace_back(name);
  return VariableSet{1} << position;
}

/// The three sets between the two `dividers`, or two if the second may be missing.
std::vector<VariableSet> sets_of(std::string_view typed, std::span<const Token> tokens,
                                 std::string_view dividers, std::vector<std::string>& names) {
  std::vector<VariableSet> sets{0};
  bool in_braces = false;
  for (const Token& token : tokens) {
    if (token.kind == word) {
      sets.back() |= variable_named(token.spelling, names);
    } else if (token.kind == (in_braces ? '}' : '{')) {
      in_braces = !in_braces;
    } else if (!in_braces && token.kind == dividers[std::min<std::size_t>(sets.size() - 1, 1)]) {
      sets.push_back(0);
    } else if (token.kind != ',') {
      refuse(typed, fmt::format("'{}' is out of place", token.spelling));
    }
  }
  if (in_braces) refuse(typed, "a '{' is not closed");
  return sets;
}

std::string set_text(VariableSet set, std::span<const std::string> names) {
  std::string list;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if ((set >> i & 1) != 0) list += (list.empty() ? "" : ", ") + names[i];
  }
  return std::has_single_bit(set) ? list : "{" + list + "}";
}

}  // namespace

std::string text(const Statement& statement, std::span<const std::string> names) {
  return fmt::format("I({}, {}, {})", set_text(statement.x, names), set_text(statement.given, names),
                     set_text(statement.y, names));
}

Statement parse_statement(std::string_view typed, std::vector<std::string>& names) {
  const std::vector<Token> all = tokens_of(typed);
  const auto has = [&](char kind) { return std::ranges::count(all, kind, &Token::kind) > 0; };
  std::span<const Token> tokens = all;
  const bool headed =
      all.size() > 1 && (all[0].spelling == "I" || all[0].spelling == "i") && all[1].kind == '(';
  if (headed) tokens = tokens.subspan(1);
  const bool enclosed = tokens.size() > 1 && tokens.front().kind == '(' && tokens.back().kind == ')';
  if (enclosed) tokens = tokens.subspan(1, tokens.size() - 2);

  Statement statement;
  if (has(independent)) {
    const auto sets = sets_of(typed, tokens, "!|", names);
    if (sets.size() < 2 || sets.size() > 3) refuse(typed, "write it as X _||_ Y | Z");
    statement = {sets[0], sets.size() == 3 ? sets[2] : 0, sets[1]};
  } else {
    if (!enclosed || has('|')) refuse(typed, "write it as I(X, Z, Y), with the condition in the middle");
    const auto sets = sets_of(typed, tokens, has(';') ? ";;" : ",,", names);
    if (sets.size() != 3) refuse(typed, "I(X, Z, Y) takes three sets; write {A, B} for several, {} for none");
    statement = {sets[0], sets[1], sets[2]};
  }
  const VariableSet shared = (statement.x & statement.y) | ((statement.x | statement.y) & statement.given);
  if (shared != 0) refuse(typed, fmt::format("two of its sets hold {}", set_text(shared, names)));
  return statement;
}

}  // namespace bayesat::independence
