#include "bayesat/formats/networks/commas.hpp"

namespace bayesat {
namespace {

/// What shows that a comma is part of a name, the surest first.
enum class Clue { brackets, no_blank, prose, none };

bool starts_within(std::string_view text, char first, char last) {
  return text.front() >= first && text.front() <= last;
}

Clue clue_between(std::string_view name, std::string_view next) {
  const std::string_view gap(name.data() + name.size(), next.data());
  if (gap != "," && gap != ", ") return Clue::none;
  if (leaves_bracket_open(name)) return Clue::brackets;
  if (gap == ",") return Clue::no_blank;
  return starts_within(name, 'A', 'Z') && starts_within(next, 'a', 'z') ? Clue::prose : Clue::none;
}

}  // namespace

bool leaves_bracket_open(std::string_view text) {
  const std::size_t last = text.find_last_of("()[]");
  return last != text.npos && last + 1 < text.size() && (text[last] == '(' || text[last] == '[');
}

bool rejoin_at_commas(std::vector<std::string_view>& pieces, std::size_t count) {
  for (const Clue weakest : {Clue::brackets, Clue::no_blank, Clue::prose}) {
    if (pieces.size() <= count) break;
    std::vector<std::string_view> names;
    for (const std::string_view piece : pieces) {
      if (!names.empty() && clue_between(names.back(), piece) <= weakest) {
        names.back() = {names.back().data(), piece.data() + piece.size()};
      } else {
        names.push_back(piece);
      }
    }
    if (names.size() == count) pieces = std::move(names);
  }
  return pieces.size() == count;
}

}  // namespace bayesat
