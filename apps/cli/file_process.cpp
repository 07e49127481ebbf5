#include "bayesat/cli/file_process.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include <algorithm>
#include <cmath>
#include <csignal>
#include <sstream>

#include "bayesat/cli/process.hpp"
#include "bayesat/formats/csv.hpp"
#include "bayesat/number/decimal.hpp"

namespace bayesat::cli {
namespace {

[[noreturn]] void stop_for_system(std::string_view task) {
  throw Stopped(StopReason::memory_limit,
                fmt::format("cannot {}: {}", task, std::generic_category().message(errno)));
}

/// Sorts the lines of a run's standard error into its warnings and its complaint.
std::string complaint_in(const std::string& text, Warnings& warnings) {
  const auto take = [](std::string& line, std::string_view prefix) {
    const bool found = line.starts_with(prefix);
    if (found) line.erase(0, prefix.size());
    return found;
  };
  std::string complaint;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    take(line, "bayesat: ");
    if (take(line, "warning: ")) {
      warnings.push_back(line);
      continue;
    }
    take(line, "stopped: ");
    complaint.append(complaint.empty() ? "" : " ").append(line);
  }
  return complaint;
}

FileRow row_after_signal(int signal) {
  if (signal == SIGINT || signal == SIGTERM) return stopped_row(Stopped(StopReason::interrupt));
  if (signal == SIGXCPU) return stopped_row(Stopped(StopReason::time_limit));
  if (signal == SIGKILL) {
    return stopped_row({StopReason::memory_limit, "killed from outside, as happens when memory runs out"});
  }
  return {.exit = Exit::check_failed, .message = fmt::format("internal error: ended by signal {}", signal)};
}

/// Rows are printed as they come, so the widths cannot follow the answers.
constexpr std::size_t widest_path_column = 60;
constexpr std::size_t narrow_column = 8;
constexpr std::size_t number_column = 22;
constexpr unsigned shown_digits = 10;

std::string row_status(Exit exit) {
  if (exit == Exit::check_failed) return "failed";
  if (exit == Exit::bad_input) return "error";
  return exit == Exit::stopped ? "stopped" : "answered";
}

Json::Object members_of(const Json& answer) {
  return answer.is_null() ? Json::Object() : answer.as<Json::Object>();
}

std::string json_row(const FileRow& row) {
  Json json = Json::Object{{"file", row.file}, {"status", row_status(row.exit)}};
  for (auto& [key, value] : members_of(row.answer)) json.add(key, std::move(value));
  json.add("seconds", std::round(row.seconds * 1000) / 1000);
  if (!row.message.empty()) json.add("message", row.message);
  return json.dump() + '\n';
}

std::string csv_cell(const Json& value) {
  if (value.is_null()) return "";
  return value.is<std::string>() ? value.as<std::string>() : value.dump();
}

std::string table_cell(const Json& value) {
  if (value.is_null()) return "-";
  if (value.is<bool>()) return value.as<bool>() ? "yes" : "no";
  std::string text = csv_cell(value);
  if (text.size() <= number_column || text.find_first_not_of("-0123456789/") != std::string::npos)
    return text;
  const Rational number(text);
  return "~" + approximation({number, number}, shown_digits);
}

/// A file's name may hold a line end, or a terminal's escape code.
std::string on_one_line(const std::string& text) {
  const auto is_control = [](unsigned char c) { return c < ' '; };
  return std::ranges::any_of(text, is_control) ? Json(text).dump() : text;
}

bool holds_long_numbers(std::string_view column) {
  return column == "count" || column == "models" || column == "lower" || column == "upper";
}

}  // namespace

MemoryFile::MemoryFile() : descriptor_(memfd_create("bayesat", MFD_CLOEXEC)) {
  if (!descriptor_.is_open()) stop_for_system("hold a file's output");
}

std::size_t MemoryFile::size() const {
  struct stat status{};
  fstat(number(), &status);
  return static_cast<std::size_t>(status.st_size);
}

void MemoryFile::append(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t written = write(number(), text.data(), text.size());
    if (written < 0) stop_for_system("hold a file's output");
    text.remove_prefix(static_cast<std::size_t>(written));
  }
}

std::string MemoryFile::read(std::size_t offset, std::size_t length) const {
  std::string text(length, '\0');
  for (std::size_t done = 0; done < length;) {
    const ssize_t got = pread(number(), &text[done], length - done, static_cast<off_t>(offset + done));
    if (got <= 0) stop_for_system("read a file's output");
    done += static_cast<std::size_t>(got);
  }
  return text;
}

FileProcess::FileProcess(std::span<const std::string> words, std::span<const Command> table) {
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ < 0) stop_for_system("start a process");
  if (pid_ > 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) std::_Exit(static_cast<int>(Exit::stopped));
  dup2(out_.number(), STDOUT_FILENO);
  dup2(err_.number(), STDERR_FILENO);
  for (const int signal : {SIGINT, SIGTERM, SIGALRM}) std::signal(signal, SIG_DFL);
  run_process(words, table);
}

FileProcess::~FileProcess() {
  if (pid_ == 0) return;
  kill(StopReason::cancelled);
  waitpid(pid_, nullptr, 0);
}

double FileProcess::seconds() const {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
}

void FileProcess::interrupt() const {
  if (pid_ != 0) ::kill(pid_, SIGTERM);
}

void FileProcess::kill(StopReason reason) {
  if (!killed_for_) killed_for_ = reason;
  if (pid_ != 0) ::kill(pid_, SIGKILL);
}

std::optional<FileRow> FileProcess::finished(Warnings& warnings) {
  int status = 0;
  if (waitpid(pid_, &status, WNOHANG) != pid_) return std::nullopt;
  pid_ = 0;
  FileRow row;
  if (WIFSIGNALED(status)) {
    const bool by_us = killed_for_ && WTERMSIG(status) == SIGKILL;
    row = by_us ? stopped_row(Stopped(*killed_for_)) : row_after_signal(WTERMSIG(status));
  } else {
    row.exit = static_cast<Exit>(WEXITSTATUS(status));
    row.message = complaint_in(err_.read(0, err_.size()), warnings);
    const std::string printed = out_.read(0, out_.size());
    if (printed.ends_with("}\n")) row.answer = Json::parse(printed);  // A stop may cut it short.
  }
  row.seconds = seconds();
  return row;
}

FileRow stopped_row(const Stopped& stop) {
  return {.exit = Exit::stopped, .answer = stopped({}, stop).json, .message = stop.what()};
}

RowFormat::RowFormat(const Command& command, const Arguments& arguments, std::size_t longest_path)
    : columns_(command.columns),
      as_json_(arguments.has("json")),
      as_csv_(arguments.has("csv")),
      longest_path_(longest_path) {}

std::string RowFormat::heading() const {
  if (as_json_) return "";
  std::vector<std::string> cells{"file", "status", "seconds"};
  cells.insert(cells.end(), columns_.begin(), columns_.end());
  cells.emplace_back("message");
  return spell(cells);
}

std::string RowFormat::line(const FileRow& row) const {
  if (as_json_) return json_row(row);
  std::vector<std::string> cells{row.file, row_status(row.exit), fmt::format("{:.3f}", row.seconds)};
  const Json::Object members = members_of(row.answer);
  for (const std::string_view column : columns_) {
    const auto member = std::ranges::find(members, column, &Json::Object::value_type::first);
    const Json value = member == members.end() ? Json() : member->second;
    cells.push_back(as_csv_ ? csv_cell(value) : table_cell(value));
  }
  cells.push_back(row.message);
  return spell(cells);
}

std::string RowFormat::spell(const std::vector<std::string>& cells) const {
  if (as_csv_) return written_text([&](Output& output) { write_csv_row(output, cells); });
  std::vector<std::size_t> widths{std::clamp(longest_path_, std::size_t{4}, widest_path_column),
                                  narrow_column, narrow_column};
  for (const std::string_view column : columns_) {
    widths.push_back(holds_long_numbers(column) ? number_column : column.size());
  }
  widths.push_back(1);
  std::string text;
  for (std::size_t i = 0; i < cells.size(); ++i)
    text += fmt::format("{:{}}  ", on_one_line(cells[i]), widths[i]);
  return text.erase(text.find_last_not_of(' ') + 1) + '\n';
}

}  // namespace bayesat::cli
