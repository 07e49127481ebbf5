// A command on one file, in a process of its own, and the row that reports it. Only a process has a memory
// limit that a neighbour cannot break, can be ended when it hangs, and can crash alone.
#pragma once

#include <sys/types.h>

#include <chrono>

#include "bayesat/cli/console.hpp"
#include "bayesat/formats/files/descriptor.hpp"

namespace bayesat::cli {

struct FileRow {
  std::string file;
  Exit exit = Exit::answered;  ///< Of a run on this file alone.
  Json answer;                 ///< What that run prints under --json, if anything.
  std::string message;         ///< Why there is no answer.
  double seconds = 0;
};

/// For a person in a table, in CSV, or as a line of JSON.
class RowFormat {
 public:
  RowFormat(const Command& command, const Arguments& arguments, std::size_t longest_path);

  std::string heading() const;
  std::string line(const FileRow& row) const;

 private:
  std::string spell(const std::vector<std::string>& cells) const;

  std::vector<std::string_view> columns_;
  bool as_json_;
  bool as_csv_;
  std::size_t longest_path_;
};

/// Text outside this process's own memory. Unlike a pipe, it never makes its writer wait.
class MemoryFile {
 public:
  MemoryFile();

  int number() const { return descriptor_.number(); }
  std::size_t size() const;
  void append(std::string_view text) const;
  std::string read(std::size_t offset, std::size_t length) const;

 private:
  Descriptor descriptor_;
};

class FileProcess {
 public:
  /// Forks, so the caller must have one thread. The child is killed when the caller ends, however it does.
  FileProcess(std::span<const std::string> words, std::span<const Command> table);
  FileProcess(const FileProcess&) = delete;
  FileProcess& operator=(const FileProcess&) = delete;
  ~FileProcess();

  double seconds() const;
  /// Asks it to stop and report what it has proved.
  void interrupt() const;
  void kill(StopReason reason);

  /// Nothing while it runs. The row has no file name.
  std::optional<FileRow> finished(Warnings& warnings);

 private:
  MemoryFile out_;
  MemoryFile err_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  pid_t pid_ = 0;  ///< 0 once it has been waited for.
  std::optional<StopReason> killed_for_;
};

/// The row of a file that has proved nothing.
FileRow stopped_row(const Stopped& stop);

}  // namespace bayesat::cli
