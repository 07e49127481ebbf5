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

}  // namespace bayesat
