// The text goes to a file without a name (O_TMPFILE), which the kernel removes however the process ends, and
// gets its name last. A named temporary file serves only on file systems that have no such files.
#include "bayesat/formats/output.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <climits>
#include <filesystem>
#include <random>

#include "bayesat/formats/files/compression.hpp"
#include "bayesat/formats/files/descriptor.hpp"

namespace bayesat {
namespace {

namespace fs = std::filesystem;

struct WriteRequest {
  const std::string& path;
  const Writer& write;
  const Budget& budget;

  void require(bool success) const {
    if (!success) refuse_file(path == "-" ? "standard output" : path, "write");
  }
};

void stream_to(const Descriptor& file, const WriteRequest& request) {
  struct stat status{};
  request.require(file.is_open() && ::fstat(file.number(), &status) == 0);
  // A pipe that polls as ready takes this much without blocking.
  const std::size_t most = S_ISFIFO(status.st_mode) ? PIPE_BUF : SSIZE_MAX;
  const auto put = [&](std::string_view bytes) {
    while (!bytes.empty()) {
      file.wait_for(POLLOUT, request.budget);
      const ssize_t count = ::write(file.number(), bytes.data(), std::min(bytes.size(), most));
      if (count < 0 && errno == EPIPE) throw std::system_error(EPIPE, std::generic_category());
      request.require(count >= 0 || errno == EINTR || errno == EAGAIN);
      if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
    }
  };
  const auto compression = compression_of_path(request.path);
  Output output(
      [&](std::string_view text) { compression ? put(compressed(text, *compression)) : put(text); });
  request.write(output);
  output.flush();
  // Network file systems report a full disk only on closing.
  request.require(::close(::dup(file.number())) == 0);
}

/// Where a chain of symbolic links ends, whether or not a file is there.
fs::path link_target(fs::path path) {
  constexpr int most_links = 40;
  std::error_code error;
  for (int links = 0; links < most_links && fs::is_symlink(path, error); ++links) {
    path = path.parent_path() / fs::read_symlink(path, error);
  }
  return path;
}

/// A fresh name in a folder, which is gone again at the end of its scope.
struct TemporaryName {
  explicit TemporaryName(const fs::path& folder)
      : path(folder / fmt::format(".bayesat-{}-{:08x}", ::getpid(), std::random_device()())) {}
  ~TemporaryName() { ::unlink(path.c_str()); }

  fs::path path;
};

void replace_file(const WriteRequest& request, std::optional<mode_t> old_mode) {
  constexpr mode_t new_mode = 0666;
  const fs::path target = link_target(request.path);
  const fs::path folder = target.has_parent_path() ? target.parent_path() : ".";
  const TemporaryName temporary(folder);
  const auto fill = [&](const Descriptor& file) {
    if (old_mode && file.is_open()) ::fchmod(file.number(), *old_mode);
    stream_to(file, request);
  };
  const Descriptor nameless(::open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, new_mode));
  const std::string handle = fmt::format("/proc/self/fd/{}", nameless.number());
  if (::access(handle.c_str(), F_OK) == 0) {
    fill(nameless);
    const auto link_as = [&](const fs::path& name) {
      return ::linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    };
    if (link_as(target)) return;
    request.require(errno == EEXIST && link_as(temporary.path));
  } else {
    fill(Descriptor(::open(temporary.path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, new_mode)));
  }
  request.require(::rename(temporary.path.c_str(), target.c_str()) == 0);
}

/// Opening a pipe fails until it has a reader.
int open_device(const WriteRequest& request, bool is_pipe) {
  for (;;) {
    const int number = ::open(request.path.c_str(), O_WRONLY | O_CLOEXEC | O_NONBLOCK);
    if (number >= 0 || errno != ENXIO || !is_pipe) return number;
    request.budget.check();
    ::poll(nullptr, 0, 10);
  }
}

bool is_standard_output(const struct stat& file) {
  struct stat standard{};
  return ::fstat(STDOUT_FILENO, &standard) == 0 && file.st_dev == standard.st_dev &&
         file.st_ino == standard.st_ino;
}

}  // namespace

void write_file(const std::string& path, const Writer& write, const Budget& budget) {
  refuse_null_in(path);
  const WriteRequest request{path, write, budget};
  struct stat status{};
  if (path != "-" && ::stat(path.c_str(), &status) != 0) {
    request.require(errno == ENOENT);
    replace_file(request, std::nullopt);
  } else if (path == "-" || is_standard_output(status)) {
    std::fflush(stdout);
    stream_to(Descriptor(::dup(STDOUT_FILENO)), request);
  } else if (S_ISREG(status.st_mode)) {
    request.require(::access(path.c_str(), W_OK) == 0);
    replace_file(request, status.st_mode & 0777);
  } else {
    stream_to(Descriptor(open_device(request, S_ISFIFO(status.st_mode))), request);
  }
}

std::optional<std::string> file_identity(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) {
    std::error_code error;
    const fs::path created = fs::weakly_canonical(fs::absolute(link_target(path), error), error);
    return error ? std::nullopt : std::optional(created.string());
  }
  if (!S_ISREG(status.st_mode)) return std::nullopt;
  return fmt::format("{}:{}", status.st_dev, status.st_ino);
}

std::string written_text(const Writer& write) {
  std::string text;
  Output output([&](std::string_view piece) { text += piece; });
  write(output);
  output.flush();
  return text;
}

}  // namespace bayesat
