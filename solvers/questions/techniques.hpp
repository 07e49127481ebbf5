// The engines' techniques, and what they took, by name. Techniques come and go without changing any type.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace bayesat::questions {

/// Names for the `without` of a call's options. Turning a technique off changes the time, never the answer.
using Techniques = std::vector<std::string>;

/// All that can be turned off.
Techniques techniques();

/// What an answer took. With several threads the figures vary from run to run.
struct Statistics {
  struct Entry {
    std::string_view name;
    std::optional<std::uint64_t> value;  ///< Absent if the work never came to measure it.
  };
  std::vector<Entry> entries;

  /// The figure of this name, or 0 if there is none.
  std::uint64_t operator[](std::string_view name) const;
};

}  // namespace bayesat::questions
