// The two output streams, shared by a command and the watchdog's thread.
#pragma once

#include <atomic>
#include <iosfwd>
#include <mutex>
#include <string_view>
#include <thread>

namespace bayesat::cli {

struct Streams {
  std::ostream& out;
  std::ostream& err;
};

/// Standard output takes no more. Deliberately no std::exception, so that only the frame catches it.
struct OutputFailed {
  int error_number = 0;
};

class Console {
 public:
  explicit Console(Streams streams) : streams_(streams) {}

  /// Writes to stdout, and flushes. Throws OutputFailed.
  void print(std::string_view text);
  /// Writes "bayesat: MESSAGE" as a line on stderr.
  void complain(std::string_view message);
  /// Replaces the progress line, which any other output erases. Never waits for another writer.
  void show_progress(std::string_view line);

  /// A run has one ending. The first thread to call this writes it and ends the process; any other thread
  /// that calls this, or prints, never returns.
  void claim_ending();
  bool is_ending() const { return ender_.load() != std::thread::id(); }

 private:
  void give_way() const;
  void erase_progress();

  Streams streams_;
  std::mutex mutex_;
  bool progress_shown_ = false;
  std::atomic<std::thread::id> ender_;
};

}  // namespace bayesat::cli
