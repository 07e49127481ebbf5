#include "bayesat/formats/property.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "bayesat/base/error.hpp"
#include "bayesat/formats/files/text.hpp"

namespace bayesat {
namespace {

constexpr std::string_view empty_word = "%";

std::string escaped(std::string_view word) {
  if (word.empty()) return std::string(empty_word);
  std::string text;
  for (const char letter : word) {
    // Two dashes would end an XML comment, and two slashes start one in BIF.
    const bool lone = (letter == '-' || letter == '/') && !text.ends_with(letter);
    if (is_letter(letter) || is_digit(letter) || letter == '_' || letter == '.' || letter == '+' || lone) {
      text += letter;
    } else {
      text += fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    }
  }
  return text;
}

std::string unescaped(std::string_view text) {
  std::string word;
  if (text == empty_word) return word;
  for (std::size_t i = 0; i < text.size(); ++i) {
    auto byte = static_cast<unsigned char>(text[i]);
    if (unsigned char coded = 0;
        byte == '%' && i + 2 < text.size() &&
        std::from_chars(&text[i + 1], &text[i + 2] + 1, coded, 16).ptr == &text[i + 2] + 1) {
      byte = coded;
      i += 2;
    }
    word += static_cast<char>(byte);
  }
  return word;
}

}  // namespace

const Property* find_property(const Properties& properties, std::string_view key) {
  const auto found = std::ranges::find(properties, key, &Property::key);
  return found == properties.end() ? nullptr : &*found;
}

std::string property_text(const Property& property) {
  std::string text = "bayesat v1 " + escaped(property.key);
  for (const std::string& word : property.words) text += ' ' + escaped(word);
  return text;
}

std::optional<Property> parse_property(std::string_view comment) {
  if (take_word(comment) != "bayesat") return std::nullopt;
  const std::string_view version = take_word(comment);
  if (!version.starts_with('v') || !parse_count(version.substr(1))) return std::nullopt;
  if (version != "v1")
    throw InputError("this note is from a later release of bayesat; upgrade, or delete the line");
  Property property{unescaped(take_word(comment)), {}};
  for (auto word = take_word(comment); !word.empty(); word = take_word(comment)) {
    property.words.push_back(unescaped(word));
  }
  return property;
}

}  // namespace bayesat
