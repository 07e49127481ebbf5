// Small pieces of scanning that every reader needs. None depends on the locale.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

namespace bayesat {

inline constexpr std::string_view no_break_space = "\u00a0";

constexpr bool is_space(char letter) {
  return letter == ' ' || (letter >= '\t' && letter <= '\r');
}

constexpr bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

constexpr bool is_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

/// Where a piece of an input stands, for a message.
constexpr const char* place_of(std::string_view piece) {
  return piece.data();
}

std::string_view trimmed(std::string_view text);
void replace_all(std::string& text, std::string_view from, std::string_view to);
/// Changes ASCII letters only.
std::string lower_case(std::string_view text);
bool equal_ignoring_case(std::string_view a, std::string_view b);
/// In any case.
bool is_any_of(std::string_view word, std::initializer_list<std::string_view> keywords);

/// Removes the first word, and the white space before it. The word is empty at the end of the text.
std::string_view take_word(std::string_view& text);
/// Removes the text up to its first line break, which stays.
std::string_view take_line(std::string_view& text);

/// The value of a word of digits; one too large for 64 bits gives the largest that fits.
std::optional<std::uint64_t> parse_count(std::string_view word);

bool is_utf8(std::string_view text);
/// The message for a piece of text that is not UTF-8. Its bytes could be any of many code pages.
std::string not_utf8(std::string_view piece);

/// A piece of a user's text for a message: in quotes, cut short if long, and with only printable characters.
/// A no-break space, which looks like a blank, is spelt out too.
std::string in_quotes(std::string_view text);

}  // namespace bayesat
