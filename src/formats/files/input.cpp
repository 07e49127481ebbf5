#include "bayesat/formats/input.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <memory>

#include "bayesat/formats/files/compression.hpp"
#include "bayesat/formats/files/descriptor.hpp"

namespace bayesat {
namespace {

std::string read_bytes(const Descriptor& file, const std::string& name, const Budget& budget) {
  struct stat status{};
  if (!file.is_open() || ::fstat(file.number(), &status) != 0) refuse_file(name, "read");
  if (S_ISDIR(status.st_mode)) throw InputError({name}, "this is a directory, not a file");
  const auto expected = static_cast<std::size_t>(S_ISREG(status.st_mode) ? status.st_size : 0);
  check_input_size(expected, name, budget);
  std::string bytes = with_room_for(expected + 1);
  for (std::size_t size = 0;;) {
    // One byte more than a regular file holds is enough to see its end.
    const std::size_t step = size <= expected && expected > 0 ? expected + 1 - size : 1 << 16;
    bytes.resize(size + std::min<std::size_t>(step, 1 << 24));
    file.wait_for(POLLIN, budget);
    const ssize_t count = ::read(file.number(), bytes.data() + size, bytes.size() - size);
    if (count < 0 && errno != EINTR && errno != EAGAIN) refuse_file(name, "read");
    if (count == 0) {
      bytes.resize(size);
      return bytes;
    }
    size += static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    check_input_size(size, name, budget);
  }
}

}  // namespace

std::string_view Input::content() const {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  return std::string_view(text).substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

Position Input::position(const char* place) const {
  if (place == nullptr) return {name};
  std::size_t line = 1;
  for (const char* at = text.data(); at < place; ++at)
    line += *at == '\n' || (*at == '\r' && at[1] != '\n') ? 1 : 0;
  return {name, line};
}

void Input::refuse(const char* place, const std::string& cause) const {
  throw InputError(position(place), cause);
}

Input read_input(const std::string& path, const Budget& budget) {
  refuse_null_in(path);
  const bool standard = path == "-";
  Input input{standard ? "standard input" : path, {}};
  const Descriptor file(standard ? ::dup(STDIN_FILENO)
                                 : ::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  input.text = read_bytes(file, input.name, budget);
  if (const auto compression = compression_of_content(input.text)) {
    input.text = decompressed(input, *compression, budget);
  }
  if (input.text.starts_with("PK\x03\x04") || input.text.starts_with("\x28\xB5\x2F\xFD")) {
    throw InputError({input.name}, "this is a zip or zstd archive; unpack it, or use gzip, xz or bzip2");
  }
  if (std::string_view(input.text).substr(0, 512).find('\0') != std::string_view::npos) {
    throw InputError({input.name}, "this is binary data or UTF-16 text; save it as UTF-8 text");
  }
  return input;
}

std::string with_room_for(std::size_t bytes) {
  std::string text;
  text.reserve(bytes);
  // A fault for every small page costs as much as decompressing it. This is only advice, and may fail.
  constexpr std::size_t huge_page = std::size_t{1} << 21;
  void* start = text.data();
  if (std::align(huge_page, huge_page, start, bytes) != nullptr)
    ::madvise(start, bytes - bytes % huge_page, MADV_HUGEPAGE);
  return text;
}

void check_input_size(std::size_t bytes, const std::string& name, const Budget& budget) {
  if (bytes > max_input_bytes) {
    throw InputError({name},
                     fmt::format("the text is longer than the limit of {} GiB", max_input_bytes >> 30));
  }
  // A growing string is held twice while it moves, and what is read from it needs room too.
  if (bytes > budget.memory() / 3) {
    throw Stopped(StopReason::memory_limit, located({name}, "the text is too long for the memory limit"));
  }
}

}  // namespace bayesat
