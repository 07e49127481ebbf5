#include "bayesat/formats/files/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>

namespace bayesat {
namespace {

using boost::locale::conv::utf_to_utf;

std::string_view take_until(std::string_view& text, std::string_view::const_iterator end) {
  const std::string_view taken = text.substr(0, static_cast<std::size_t>(end - text.begin()));
  text.remove_prefix(taken.size());
  return taken;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
  std::string result;
  std::size_t done = 0;
  for (auto at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
    result.append(text, done, at - done).append(to);
    done = at + from.size();
  }
  if (done > 0) text = std::move(result.append(text, done));
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return lower;
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, [](char x, char y) { return x == y || (is_letter(x) && (x ^ 0x20) == y); });
}

bool is_any_of(std::string_view word, std::initializer_list<std::string_view> keywords) {
  return std::ranges::any_of(keywords, [&](std::string_view it) { return equal_ignoring_case(word, it); });
}

std::string_view take_word(std::string_view& text) {
  take_until(text, std::ranges::find_if(text, [](char letter) { return !is_space(letter); }));
  return take_until(text, std::ranges::find_if(text, [](char letter) { return is_space(letter); }));
}

std::string_view take_line(std::string_view& text) {
  return take_until(text,
                    std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; }));
}

std::optional<std::uint64_t> parse_count(std::string_view word) {
  std::uint64_t count = UINT64_MAX;
  const char* const end = word.data() + word.size();
  if (word.empty() || std::from_chars(&word.front(), end, count).ptr != end) return std::nullopt;
  return count;
}

bool is_utf8(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; }) ||
         utf_to_utf<char>(text.data(), text.data() + text.size()) == text;
}

std::string not_utf8(std::string_view piece) {
  return in_quotes(piece) +
         " is not UTF-8; save the file as UTF-8 (a spreadsheet's \"CSV UTF-8\"), or convert it, as with "
         "'iconv -f windows-1252 -t utf-8'";
}

std::string in_quotes(std::string_view text) {
  constexpr std::size_t longest = 60;
  std::size_t size = std::min(text.size(), longest);
  while (size > 0 && size < text.size() && (text[size] & 0xC0) == 0x80) --size;
  const bool readable = is_utf8(text.substr(0, size));
  std::string shown = "'";
  for (const unsigned char byte : text.substr(0, size)) {
    const bool printable = byte >= 0x80 ? readable : byte >= ' ' && byte != 0x7F;
    shown += printable ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02X}", byte);
  }
  replace_all(shown, no_break_space, "<no-break space>");
  return shown + (size < text.size() ? "...'" : "'");
}

}  // namespace bayesat
