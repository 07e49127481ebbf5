#include "bayesat/formats/networks/reading/families.hpp"

#include <algorithm>
#include <map>

namespace bayesat::reading {

std::string_view Families::read_name() {
  const char* const place = scanner_.place();
  std::string_view name = scanner_.try_word().value_or("");
  if (*place != '"' && scanner_.peek() != '{') {
    scanner_.move_to(place);
    name = scanner_.phrase("{}");
    has_phrases_ = true;
  }
  longest_name_ = std::max(longest_name_, name.size());
  return name;
}

void Families::read_or_postpone() {
  const char* const place = scanner_.place();
  if ((has_phrases_ ? read_phrases() : read_words()) && builder_.try_open(place, names_))
    return read_table_(place);
  postponed_.push_back(place);
  scanner_.move_to(place);
  while (scanner_.peek() != '{') scanner_.skip_token("'{'");
  scanner_.expect('{');
  while (!scanner_.take('}')) {
    if (scanner_.take_keyword("property")) {
      scanner_.take_statement(false);
      continue;
    }
    while (scanner_.peek() != '}' && !scanner_.take(';')) scanner_.skip_token("'}'");
  }
}

void Families::read_postponed() {
  for (const char* const place : postponed_) {
    scanner_.move_to(place);
    if (!has_phrases_ || !read_phrases()) {
      scanner_.move_to(place);
      if (!read_words()) scanner_.refuse_token("a heading such as '( C | A )', with declared variables");
    }
    builder_.open(place, names_);
    read_table_(place);
  }
}

bool Families::take_child(std::optional<std::string_view> child) {
  if (!child) return false;
  names_.assign(1, *child);
  return scanner_.take('|') || style_ == Style::bif || scanner_.peek() == ')';
}

bool Families::read_words() {
  scanner_.expect('(');
  return take_child(scanner_.try_word()) && scanner_.take_words(')', names_);
}

std::vector<std::string_view> Families::declared_names_ahead(std::string_view ends) {
  return scanner_.known_phrases(
      longest_name_, ends, [&](std::string_view name) { return builder_.names().find(name).has_value(); });
}

bool Families::read_phrases() {
  scanner_.expect('(');
  const std::vector<std::string_view> phrases = declared_names_ahead("|)");
  return take_child(phrases.empty() ? scanner_.try_word() : scanner_.take_phrase(phrases.back())) &&
         read_parent_phrases();
}

/// Follows every way to divide the text into declared names: `Age group` may be one parent, or two.
bool Families::read_parent_phrases() {
  struct Step {
    const char* from;
    std::string_view name;
    bool ambiguous;
  };
  const char* const start = scanner_.place();
  std::map<const char*, Step> reached{{start, {}}};
  for (const auto& entry : reached) {
    const char* const place = entry.first;
    scanner_.move_to(place);
    if (scanner_.take(')') && scanner_.peek() == '{') {
      if (entry.second.ambiguous) {
        scanner_.input().refuse(start, "the parents of " + in_quotes(names_.front()) +
                                           " can be divided into names in two ways; put each in quotes");
      }
      for (const char* at = place; at != start; at = reached.at(at).from)
        names_.push_back(reached.at(at).name);
      std::reverse(names_.begin() + 1, names_.end());
      return true;
    }
    const auto reach = [&](std::string_view name) {
      const auto [next, is_new] = reached.try_emplace(scanner_.place(), place, name, entry.second.ambiguous);
      if (!is_new) next->second.ambiguous = true;
    };
    scanner_.move_to(place);
    const std::vector<std::string_view> phrases = declared_names_ahead(style_ == Style::net ? " ,)" : ",)");
    for (const std::string_view phrase : phrases) reach(scanner_.take_phrase(phrase));
    if (!phrases.empty()) continue;
    if (const auto word = scanner_.try_word(); word && builder_.names().find(*word)) reach(*word);
  }
  return false;
}

}  // namespace bayesat::reading
