#include "bayesat/commands/name_lists.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "bayesat/base/error.hpp"
#include "bayesat/formats/files/text.hpp"

namespace bayesat::commands {
namespace {

constexpr std::string_view blanks = " \t\r\n";

void skip(std::string_view& rest, std::string_view characters) {
  rest.remove_prefix(std::min(rest.find_first_not_of(characters), rest.size()));
}

/// Takes a quoted name, if one stands first and is followed by one of `ends` or by nothing.
std::optional<std::string> take_quoted(std::string_view& rest, std::string_view ends) {
  if (!rest.starts_with('"') && !rest.starts_with('\'')) return std::nullopt;
  const char quote = rest.front();
  std::string name;
  std::string_view after = rest;
  while (after.starts_with(quote)) {
    if (after.size() < rest.size()) name += quote;
    const std::size_t close = after.find(quote, 1);
    if (close == std::string_view::npos) return std::nullopt;
    name += after.substr(1, close - 1);
    after.remove_prefix(close + 1);
  }
  skip(after, blanks);
  if (!after.empty() && ends.find(after.front()) == std::string_view::npos) return std::nullopt;
  rest = after;
  return name;
}

/// Takes a name, up to but without the first of `ends`.
std::string take_name(std::string_view& rest, std::string_view ends) {
  skip(rest, blanks);
  if (auto quoted = take_quoted(rest, ends)) return *std::move(quoted);
  const std::string_view name = rest.substr(0, rest.find_first_of(ends));
  rest.remove_prefix(name.size());
  return std::string(name.substr(0, name.find_last_not_of(blanks) + 1));
}

bool reach_next_item(std::string_view& rest) {
  skip(rest, ", \t\r\n");
  return !rest.empty();
}

}  // namespace

std::vector<std::string> split_names(std::string_view list) {
  list = trimmed(list);
  if (list.starts_with('{') && list.ends_with('}')) list = list.substr(1, list.size() - 2);
  std::vector<std::string> names;
  while (reach_next_item(list)) names.push_back(take_name(list, ","));
  return names;
}

std::vector<std::pair<std::string, std::string>> split_pairs(std::string_view list) {
  std::vector<std::pair<std::string, std::string>> pairs;
  while (reach_next_item(list)) {
    std::string name = take_name(list, ",=");
    if (!list.starts_with('=')) {
      throw InputError(fmt::format(
          "expected NAME=STATE, not '{}'; a name that holds a comma goes in quotes, as in 'A=\"x,y\"'",
          name));
    }
    list.remove_prefix(1);
    pairs.emplace_back(std::move(name), take_name(list, ","));
  }
  return pairs;
}

}  // namespace bayesat::commands
