#include "bayesat/formats/tables/spelt_number.hpp"

#include <algorithm>

#include "bayesat/formats/files/text.hpp"

namespace bayesat {
namespace {

bool take_prefix(std::string_view& text, std::initializer_list<std::string_view> prefixes) {
  for (const std::string_view prefix : prefixes) {
    if (!text.starts_with(prefix)) continue;
    text.remove_prefix(prefix.size());
    return true;
  }
  return false;
}

/// Moves the leading digits to `number`, and returns how many they were.
std::size_t move_digits(std::string_view& text, std::string& number) {
  const std::size_t count = std::min(text.find_first_not_of("0123456789"), text.size());
  number += text.substr(0, count);
  text.remove_prefix(count);
  return count;
}

}  // namespace

std::optional<std::string> plain_number(std::string_view cell, char decimal_mark) {
  cell = trimmed(cell);
  std::string number = take_prefix(cell, {"-", "−"}) ? "-" : "";
  if (number.empty()) take_prefix(cell, {"+"});
  const bool may_group = !cell.starts_with('0');
  std::size_t digits = move_digits(cell, number);
  const bool groups = may_group && digits >= 1 && digits <= 3;
  bool grouped = false;
  while (groups &&
         take_prefix(cell, {decimal_mark == '.' ? "," : ".", " ", no_break_space, "\u202f", "'", "’"})) {
    if (move_digits(cell, number) != 3) return std::nullopt;
    grouped = true;
  }
  if (take_prefix(cell, {{&decimal_mark, 1}})) digits += move_digits(cell, number += '.');
  // What is left can be an exponent or a denominator.
  const bool may_go_on = !grouped && cell.find_first_of("eE/") == 0 &&
                         cell.find_first_not_of("+-0123456789", 1) == cell.npos && is_digit(cell.back());
  if (digits == 0 || (!cell.empty() && !may_go_on)) return std::nullopt;
  return number.append(cell);
}

void DecimalMarks::note(std::string_view cell) {
  const auto commas = std::ranges::count(cell, ','), points = std::ranges::count(cell, '.');
  if (commas == 0 && points <= (point ? 1 : 0)) return;  // It can prove nothing new.
  const bool by_point = plain_number(cell, '.').has_value(), by_comma = plain_number(cell, ',').has_value();
  point = point || (by_point && !by_comma);
  comma = comma || (by_comma && !by_point);
}

std::optional<char> DecimalMarks::only() const {
  return point == comma ? std::nullopt : std::optional(point ? '.' : ',');
}

}  // namespace bayesat
