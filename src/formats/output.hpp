// Text on its way out, and files that appear whole or not at all.
#pragma once

#include <charconv>
#include <concepts>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "bayesat/base/budget.hpp"

namespace bayesat {

/// Gathers small pieces of text, and hands them on in large ones.
class Output {
 public:
  using Sink = std::function<void(std::string_view)>;

  explicit Output(Sink sink) : sink_(std::move(sink)) {}

  Output& operator<<(std::string_view text) {
    if (text.size() > capacity - size_) {
      flush();
      if (text.size() > capacity) {
        sink_(text);
        return *this;
      }
    }
    size_ += text.copy(buffer_.get() + size_, text.size());
    return *this;
  }
  Output& operator<<(char letter) { return *this << std::string_view(&letter, 1); }
  template <std::integral Number>
  Output& operator<<(Number number) {
    constexpr std::size_t most_digits = 20;
    if (capacity - size_ < most_digits) flush();
    char* const start = buffer_.get() + size_;
    size_ += static_cast<std::size_t>(std::to_chars(start, start + most_digits, number).ptr - start);
    return *this;
  }

  void flush() {
    sink_({buffer_.get(), size_});
    size_ = 0;
  }

 private:
  static constexpr std::size_t capacity = 1 << 19;
  Sink sink_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(capacity);
  std::size_t size_ = 0;
};

using Writer = std::function<void(Output&)>;

/// Makes `path` hold what `write` puts out, compressed if it ends in `.gz`, `.xz` or `.bz2`. After a failure,
/// a stop or a kill, the old file stands and no other is left. A symbolic link is followed. `-` is standard
/// output, which like a device or a pipe is written as the text comes. Throws InputError if writing fails.
void write_file(const std::string& path, const Writer& write, const Budget& budget = Budget());

/// Equal for two paths exactly when they lead to the same file, or would create the same one. Devices and
/// pipes have none.
std::optional<std::string> file_identity(const std::string& path);

/// What `write` puts out.
std::string written_text(const Writer& write);

}  // namespace bayesat
