// What bayesat notes in a file for itself, where other tools see only a comment: `bayesat v1 KEY WORD...`.
// A word's characters other than letters, digits and `_ . + / -` are written as %XX, so that a note is
// harmless inside a comment or string of any format. Later releases may add keys; readers skip those they do
// not know.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bayesat {

struct Property {
  std::string key;
  std::vector<std::string> words;

  bool operator==(const Property&) const = default;
};

using Properties = std::vector<Property>;

/// The first with this key, or null.
const Property* find_property(const Properties& properties, std::string_view key);

std::string property_text(const Property& property);

/// Nothing if the comment is not a property. Throws InputError for one of a later version, which may change
/// what the file means.
std::optional<Property> parse_property(std::string_view comment);

}  // namespace bayesat
