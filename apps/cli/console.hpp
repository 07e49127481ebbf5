// The two output streams, shared by a command and the watchdog's thread.
#pragma once

#include <atomic>
#include <chrono>
#include <iosfwd>
#include <mutex>
#include <string_view>
#include <thread>

#include "bayesat/commands/command.hpp"

namespace bayesat::cli {

using namespace commands;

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
  /// Prints a listing's entries as they come, and in batches once they come faster than anyone reads. In JSON
  /// they open the answer's object, which print_answer() then completes.
  void print_entry(const Entry& entry, bool as_json);
  void print_answer(const Report& report, bool as_json);
  void warn(std::string_view warning) { complain(std::string("warning: ").append(warning)); }
  /// Writes "bayesat: MESSAGE" as a line on stderr.
  void complain(std::string_view message);
  /// Replaces the progress line, which any other output erases. Never waits for another writer.
  void show_progress(std::string_view line);

  /// A run has one ending. The first thread to call this writes it and ends the process; any other thread
  /// that calls this, or prints, never returns.
  void begin_ending();
  bool is_ending() const { return ender_.load() != std::thread::id(); }

 private:
  void give_way() const;
  void erase_progress();
  void flush_pending();

  Streams streams_;
  std::mutex mutex_;
  std::string pending_;
  std::string_view listing_;  ///< The key of the JSON array that is open.
  std::uint64_t entries_ = 0;
  std::chrono::steady_clock::time_point flushed_at_;
  bool progress_shown_ = false;
  std::atomic<std::thread::id> ender_;
};

}  // namespace bayesat::cli
