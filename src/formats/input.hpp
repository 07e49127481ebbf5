// A user's file, whole and decompressed. Readers scan it in place, and work out a line number only when they
// have something to say.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "bayesat/base/budget.hpp"

namespace bayesat {

/// The most text that an input may hold, after decompression.
inline constexpr std::size_t max_input_bytes = std::size_t{4} << 30;

struct Input {
  std::string name;  ///< As messages call it.
  std::string text;  ///< Scanners rely on the null character that follows every std::string.

  /// The text after its byte order mark, if it has one.
  std::string_view content() const;
  /// The file and line of a place in `text`; null has no line. Takes time in proportion to the text before
  /// it.
  Position position(const char* place) const;
  [[noreturn]] void refuse(const char* place, const std::string& cause) const;

  /// The result of `work`, any InputError of which gets the file and line of `place`.
  template <class Work>
  auto at(const char* place, Work work) const {
    try {
      return work();
    } catch (const InputError& error) {
      refuse(place, error.what());
    }
  }
};

/// Reads a file, or standard input for `-`. gzip, xz and bzip2 are told by content and undone.
Input read_input(const std::string& path, const Budget& budget = Budget());

/// An empty string with room for a large text, which is about to fill it.
std::string with_room_for(std::size_t bytes);

/// Throws unless an input of so many bytes is within max_input_bytes and the budget's memory.
void check_input_size(std::size_t bytes, const std::string& name, const Budget& budget);

}  // namespace bayesat
