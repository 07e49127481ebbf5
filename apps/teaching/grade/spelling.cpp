#include "bayesat/teaching/grade/spelling.hpp"

#include <algorithm>

#include "bayesat/formats/files/text.hpp"
#include "bayesat/teaching/export/document.hpp"

namespace bayesat::teaching {
namespace {

bool is_word_character(char letter) {
  return is_letter(letter) || is_digit(letter);
}

std::size_t word_length(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::find_if_not(text, is_word_character) - text.begin());
}

}  // namespace

const Replacements& sign_spellings() {
  static const Replacements table{
      {"\t", " "}, {"\r", " "},  {"\n", " "},       {"\u00a0", " "}, {"\u202f", " "}, {"\u2009", " "},
      {"−", "-"},  {"⁄", "/"},   {"≈", "="},        {":=", "="},     {"¬", "!"},      {"∧", "&"},
      {"∨", "|"},  {"/\\", "&"}, {"\\/", "|"},      {"∅", "{}"},     {"Ø", "{}"},     {"ø", "{}"},
      {"∪", "+"},  {"_", ""},    {"₁", "1"},        {"₂", "2"},      {"₃", "3"},      {"₄", "4"},
      {"₅", "5"},  {"₆", "6"},   {" out of ", "/"}, {" of ", "/"}};
  return table;
}

const Replacements& word_spellings() {
  static const Replacements table{{"y", "yes"},
                                  {"true", "yes"},
                                  {"n", "no"},
                                  {"false", "no"},
                                  {"and", "&"},
                                  {"or", "|"},
                                  {"not", "!"},
                                  {"percent", "%"},
                                  {"seq", "sequential"},
                                  {"serial", "sequential"},
                                  {"chain", "sequential"},
                                  {"div", "divergent"},
                                  {"diverging", "divergent"},
                                  {"fork", "divergent"},
                                  {"conv", "convergent"},
                                  {"converging", "convergent"},
                                  {"collider", "convergent"},
                                  {"blocked", "closed"},
                                  {"active", "open"},
                                  {"none", "{}"},
                                  {"empty", "{}"},
                                  {"about", ""},
                                  {"models", ""},
                                  {"entries", ""},
                                  {"parameters", ""}};
  return table;
}

const std::vector<std::string_view>& filler_words() {
  static const std::vector<std::string_view> words{"the",  "is",  "are",     "at",       "then", "open",
                                                   "path", "via", "deleted", "vertices", "valve"};
  return words;
}

std::string respelt(std::string_view answer) {
  std::string lower(answer);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  for (const auto& [from, to] : sign_spellings()) replace_all(lower, from, to);
  std::string text;
  for (std::string_view rest = lower; !rest.empty();) {
    const std::string_view piece = rest.substr(0, std::max<std::size_t>(1, word_length(rest)));
    rest.remove_prefix(piece.size());
    const auto found = is_letter(piece[0])
                           ? std::ranges::find(word_spellings(), piece, &Replacements::value_type::first)
                           : word_spellings().end();
    text += found == word_spellings().end() ? piece : found->second;
  }
  return text;
}

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    const std::string_view token = text.substr(0, std::max<std::size_t>(1, word_length(text)));
    if (token != " ") tokens.push_back(token);
    text.remove_prefix(token.size());
  }
  return tokens;
}

bool is_word(std::string_view token) {
  return !token.empty() && is_word_character(token.front());
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words = tokens_of(text);
  std::erase_if(words, [](std::string_view token) { return !is_word(token); });
  return words;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto at = text.find(separator); at != std::string_view::npos; at = text.find(separator)) {
    parts.push_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::size_t> names_in(std::string_view word, const std::vector<std::string>& names) {
  const auto position = [&](std::string_view name) {
    const auto is_it = [&](const std::string& known) { return equal_ignoring_case(known, name); };
    return static_cast<std::size_t>(std::ranges::find_if(names, is_it) - names.begin());
  };
  if (position(word) < names.size()) return {position(word)};
  std::vector<std::size_t> found;
  for (const char& letter : word) {
    found.push_back(position({&letter, 1}));
    if (found.back() == names.size()) throw Unreadable(in_quotes(word) + " is no name that can stand here.");
  }
  return found;
}

std::vector<std::size_t> listed_names(std::string_view text, const std::vector<std::string>& names) {
  std::vector<std::size_t> listed;
  for (const std::string_view word : words_of(text)) {
    if (is_filler(word)) continue;
    for (const std::size_t name : names_in(word, names)) listed.push_back(name);
  }
  return listed;
}

bool is_filler(std::string_view word) {
  return std::ranges::find(filler_words(), word) != filler_words().end();
}

}  // namespace bayesat::teaching
