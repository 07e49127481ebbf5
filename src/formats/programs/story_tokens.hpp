#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "bayesat/formats/input.hpp"

namespace bayesat {

struct StoryToken {
  enum class Kind : std::uint8_t { word, number, symbol, newline, end };
  Kind kind;
  std::string_view text;
  std::uint32_t line;
  std::uint32_t column;
  bool follows_space;
};

/// Ends with an `end`. Brackets are matched, and newlines inside round and square ones are gone.
std::vector<StoryToken> story_tokens(const Input& input);

/// The length of the name at the start of a text, or 0.
std::size_t story_name_length(std::string_view text);

}  // namespace bayesat
