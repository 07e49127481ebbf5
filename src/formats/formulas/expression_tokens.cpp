#include "bayesat/formats/formulas/expression_tokens.hpp"

#include <algorithm>

#include "bayesat/formats/files/text.hpp"

namespace bayesat {
namespace spelling {
namespace {

using enum ExpressionToken::Kind;

/// A sign stands before any that it starts with.
constexpr ExpressionToken signs[] = {
    {open, "("},        {close, ")"},         {conjunction, "&&"},  {conjunction, "&"}, {disjunction, "||"},
    {disjunction, "|"}, {negation, "!"},      {negation, "~"},      {negation, "¬"},    {conjunction, "∧"},
    {disjunction, "∨"}, {conjunction, "/\\"}, {disjunction, "\\/"}, {conjunction, "*"}, {conjunction, "·"},
    {disjunction, "+"}, {equivalence, "<->"}, {equivalence, "<=>"}, {equivalence, "↔"}, {equivalence, "⇔"},
    {equivalence, "≡"}, {implication, "->"},  {implication, "=>"},  {implication, "→"}, {implication, "⇒"},
    {negation, "-"},    {negation, "−"},      {exclusion, "⊕"},     {exclusion, "⊻"},   {truth, "⊤"},
    {falsehood, "⊥"},   {open, "["},          {close, "]"},         {conjunction, "⋀"}, {disjunction, "⋁"},
    {conjunction, "⋅"}, {implication, "⟹"},   {equivalence, "⟺"},
};

constexpr ExpressionToken keywords[] = {
    {negation, "not"},
    {conjunction, "and"},
    {disjunction, "or"},
    {exclusion, "xor"},
    {implication, "implies"},
    {equivalence, "iff"},
    {truth, "true"},
    {falsehood, "false"},
    {negation, "\\neg"},
    {negation, "\\lnot"},
    {conjunction, "\\land"},
    {conjunction, "\\wedge"},
    {disjunction, "\\lor"},
    {disjunction, "\\vee"},
    {implication, "\\to"},
    {exclusion, "\\oplus"},
    {equivalence, "\\iff"},
    {implication, "\\implies"},
    {implication, "\\rightarrow"},
    {equivalence, "\\leftrightarrow"},
    {truth, "\\top"},
    {falsehood, "\\bot"},
};

/// What word processors and slides put between symbols.
constexpr std::string_view wide_blanks[] = {"\u00a0", "\u2009", "\u202f"};

std::string_view first_character(std::string_view text) {
  const auto continues = [](char byte) { return (byte & 0xc0) == 0x80; };
  return {text.begin(), std::find_if_not(text.begin() + 1, text.end(), continues)};
}

/// Letters of any script, digits and subscripts. Symbols and combining marks are left out: one that means
/// "not" would otherwise make a new name without a word.
bool is_in_names(std::string_view character) {
  if (character.size() == 1) return is_letter(character[0]) || is_digit(character[0]) || character == "_";
  const auto within = [&](std::string_view first, std::string_view last) {
    return first <= character && character <= last;
  };
  return is_utf8(character) && character != "×" && character != "÷" &&
         (within("\u00c0", "\u02af") || within("\u0370", "\u1fbc") || within("\u2080", "\u2089") ||
          within("\u3041", "\ud7a3"));
}

void skip_blanks(std::string_view& text) {
  while (!text.empty()) {
    if (text.front() == '#') {
      take_line(text);
    } else if (is_space(text.front())) {
      text.remove_prefix(1);
    } else if (std::ranges::count(wide_blanks, first_character(text)) > 0) {
      text.remove_prefix(first_character(text).size());
    } else {
      return;
    }
  }
}

/// The length of the `{12}` that follows the `x_` of LaTeX's `x_{12}`, if one does.
std::size_t braced_subscript(std::string_view word, std::string_view rest) {
  if (!word.ends_with('_') || !rest.starts_with('{')) return 0;
  const auto inside = [](char letter) { return is_letter(letter) || is_digit(letter); };
  const auto* const last = std::find_if_not(rest.begin() + 1, rest.end(), inside);
  return last != rest.end() && *last == '}' ? static_cast<std::size_t>(last + 1 - rest.begin()) : 0;
}

ExpressionToken first_token(std::string_view text) {
  if (text.empty()) return {end, text};
  std::size_t length = text.size() > 1 && text[0] == '\\' && is_letter(text[1]) ? 1 : 0;
  while (length < text.size() && is_in_names(first_character(text.substr(length)))) {
    length += first_character(text.substr(length)).size();
  }
  if (length == 0) {
    for (const ExpressionToken& sign : signs) {
      if (text.starts_with(sign.text)) return {sign.kind, text.substr(0, sign.text.size())};
    }
    return {unknown, first_character(text)};
  }
  length += braced_subscript(text.substr(0, length), text.substr(length));
  const std::string_view word = text.substr(0, length);
  for (const ExpressionToken& keyword : keywords) {
    if (equal_ignoring_case(keyword.text, word)) return {keyword.kind, word};
  }
  return {is_digit(word[0]) || word[0] == '\\' ? unknown : name, word};
}

}  // namespace
}  // namespace spelling

ExpressionToken take_expression_token(std::string_view& text) {
  spelling::skip_blanks(text);
  const ExpressionToken token = spelling::first_token(text);
  text.remove_prefix(token.text.size());
  return token;
}

}  // namespace bayesat
