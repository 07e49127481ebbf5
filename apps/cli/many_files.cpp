// Each file's process keeps its own limits, by the watchdog of any run. This one starts them, puts their
// rows in order, and kills a process whose watchdog is overdue.
#include "bayesat/cli/many_files.hpp"

#include <fmt/core.h>
#include <sys/time.h>

#include <algorithm>
#include <csignal>
#include <map>

#include "bayesat/cli/file_list.hpp"
#include "bayesat/cli/file_process.hpp"
#include "bayesat/cli/process.hpp"
#include "bayesat/cli/run.hpp"
#include "bayesat/commands/formulas/count_options.hpp"
#include "bayesat/commands/formulas/formula_input.hpp"

namespace bayesat::cli {
namespace {

constexpr unsigned most_jobs = 256;  // Each holds two descriptors, of a usual limit of 1,024.
constexpr double overdue_seconds = 0.9;
/// After an interrupt: when the files' processes are killed, and when this one ends even if nobody reads it.
constexpr double interrupt_grace_seconds = 0.6;
constexpr suseconds_t interrupt_deadline_microseconds = 900'000;

// For signal handlers, which take no context.
std::atomic<bool> batch_interrupted = false;
std::atomic<Exit> gravest_exit = Exit::answered;

int gravity(Exit exit) {
  return exit == Exit::check_failed ? 3 : exit == Exit::bad_input ? 2 : exit == Exit::stopped ? 1 : 0;
}

Exit note_exit(Exit exit) {
  if (gravity(exit) > gravity(gravest_exit)) gravest_exit = exit;
  return gravest_exit;
}

void interrupt_batch(int /*signal*/) {
  if (batch_interrupted.exchange(true)) return;
  const itimerval soon{{}, {0, interrupt_deadline_microseconds}};
  setitimer(ITIMER_REAL, &soon, nullptr);
}

/// Returns the signal of a child's end, blocked so that it can be waited for.
sigset_t take_over_signals() {
  handle(SIGINT, interrupt_batch);
  handle(SIGTERM, interrupt_batch);
  handle(SIGALRM, [](int) { std::_Exit(static_cast<int>(note_exit(Exit::stopped))); });
  handle(SIGCHLD, SIG_DFL);  // If it came ignored, exit codes would be thrown away.
  sigset_t child_ended;
  sigemptyset(&child_ended);
  sigaddset(&child_ended, SIGCHLD);
  pthread_sigmask(SIG_BLOCK, &child_ended, nullptr);
  return child_ended;
}

/// A bad option is refused once, and not in every row.
void check_batch_options(const Arguments& arguments) {
  arguments.forbid({"formula", "network", "evidence", "roots", "true-state", "explain", "report",
                    "certificate", "all", "limit", "marginals"},
                   "is for a run on one file, without rows");
  arguments.exclude("csv", {"json"});
  arguments.probability("threshold");
  arguments.seconds("patience");
  read_shape(arguments);
  read_count_options(arguments);
}

/// A file's command line, but for the file. The files that run at once share the threads, and the default
/// memory limit.
std::vector<std::string> words_for_each(const Command& command, const Call& call, std::size_t jobs) {
  const Arguments& arguments = call.arguments();
  const std::size_t memory = call.budget().memory() / (arguments.has("memory-limit") ? 1 : jobs);
  std::vector<std::string> words{
      std::string(command.name), "--json", fmt::format("--memory-limit={}", memory),
      fmt::format("--threads={}", std::max<std::size_t>(1, call.budget().threads() / jobs))};
  std::vector<Option> passed = command.options;
  passed.insert(passed.end(), {{"time-limit", "SECONDS"}, {"seed", "N"}});
  for (const Option& option : passed) {
    for (const std::string& value : arguments.texts(option.name)) {
      words.push_back(fmt::format("--{}{}{}", option.name, option.value.empty() ? "" : "=", value));
    }
  }
  words.emplace_back("--");
  return words;
}

std::size_t longest_path(const std::vector<ListedFile>& files) {
  return std::ranges::max(files, {}, [](const ListedFile& file) { return file.path.size(); }).path.size();
}

class Batch {
 public:
  Batch(const Command& command, const Call& call, Console& console, std::vector<ListedFile> files)
      : command_(command),
        call_(call),
        console_(console),
        files_(std::move(files)),
        jobs_(std::min<std::size_t>(files_.size(),
                                    call.arguments()
                                        .whole("jobs", 1, most_jobs)
                                        .value_or(std::min(most_jobs, call.budget().threads())))),
        time_limit_(call.arguments().seconds("time-limit")),
        words_(words_for_each(command, call, jobs_)),
        format_(command, call.arguments(), longest_path(files_)) {}

  void run() {
    const sigset_t child_ended = take_over_signals();
    console_.print(format_.heading());
    while (printed_ < files_.size()) {
      while (started_ < files_.size() && running_.size() < jobs_) start(started_++);
      const timespec tick{0, 20'000'000};
      if (!running_.empty()) sigtimedwait(&child_ended, nullptr, &tick);
      enforce_limits();
      collect();
      print_ready();
    }
  }

  /// Empty if every file was answered.
  std::string summary() const {
    if (unanswered_ == 0) return "";
    const std::string failures = failed_ == 0 ? "" : fmt::format("; a check FAILED on {}", failed_);
    return fmt::format("no answer for {} of {}{}", unanswered_, counted(files_.size(), "file"), failures);
  }

 private:
  void start(std::size_t file) {
    if (!files_[file].problem.empty())
      return record(file, {.exit = Exit::bad_input, .message = files_[file].problem});
    if (batch_interrupted) return record(file, stopped_row({StopReason::interrupt, "not started"}));
    std::vector<std::string> words = words_;
    words.push_back(files_[file].path);
    try {
      running_.try_emplace(file, words, std::span(&command_, 1));
    } catch (const Stopped& stop) {
      record(file, stopped_row(stop));
    }
  }

  void enforce_limits() {
    const double now = call_.budget().elapsed_seconds();
    if (batch_interrupted && !interrupted_at_) {
      interrupted_at_ = now;
      for (const auto& [file, process] : running_) process.interrupt();
    }
    for (auto& [file, process] : running_) {
      if (interrupted_at_ && now > *interrupted_at_ + interrupt_grace_seconds)
        process.kill(StopReason::interrupt);
      if (time_limit_ && process.seconds() > *time_limit_ + overdue_seconds)
        process.kill(StopReason::time_limit);
    }
  }

  void collect() {
    for (auto next = running_.begin(); next != running_.end();) {
      auto& [file, process] = *next;
      Warnings warnings;
      std::optional<FileRow> row = process.finished(warnings);
      if (row) record(file, std::move(*row));
      const std::string& path = files_[file].path;
      for (const std::string& warning : warnings) {
        console_.warn(warning.starts_with(path + ':') ? warning : located({path}, warning));
      }
      next = row ? running_.erase(next) : std::next(next);
    }
  }

  void record(std::size_t file, FileRow row) {
    note_exit(row.exit);
    unanswered_ += gravity(row.exit) > 0 ? 1 : 0;
    failed_ += row.exit == Exit::check_failed ? 1 : 0;
    row.file = files_[file].path;
    if (row.exit == Exit::stopped) add_unknown_keys(row.answer, command_, call_.arguments());
    const std::string line = format_.line(row);
    if (file == printed_) {
      console_.print(line);
      ++printed_;
      return;
    }
    waiting_[file] = {spool_.size(), line.size()};
    spool_.append(line);
  }

  void print_ready() {
    for (auto first = waiting_.begin(); first != waiting_.end() && first->first == printed_; ++printed_) {
      console_.print(spool_.read(first->second.first, first->second.second));
      first = waiting_.erase(first);
    }
  }

  const Command& command_;
  const Call& call_;
  Console& console_;
  std::vector<ListedFile> files_;
  std::size_t jobs_;
  std::optional<double> time_limit_;
  std::vector<std::string> words_;
  RowFormat format_;
  std::map<std::size_t, FileProcess> running_;
  /// Rows that wait for an earlier one. In our own memory they would count against each new process's limit.
  MemoryFile spool_;
  std::map<std::size_t, std::pair<std::size_t, std::size_t>> waiting_;  ///< Offsets and lengths, by file.
  std::size_t started_ = 0, printed_ = 0, unanswered_ = 0, failed_ = 0;
  std::optional<double> interrupted_at_;
};

}  // namespace

std::vector<Option> many_files_options(const Command& command) {
  if (command.columns.empty()) return {};
  return {{"csv", "", "Print the rows as CSV; --json prints a line for each"},
          {"jobs", "N", "Work on N files at once (default: one a thread); the limits hold for each file"}};
}

bool wants_rows(const Command& command, const Arguments& arguments) {
  const std::vector<Argument>& operands = arguments.operands();
  if (command.columns.empty()) return false;
  return operands.size() > 1 || arguments.has("csv") || arguments.has("jobs") ||
         (operands.size() == 1 && is_folder(word_of(operands[0].value)));
}

Report run_many_files(const Command& command, const Arguments& arguments, Console& console) {
  check_batch_options(arguments);
  if (arguments.operands().empty())
    throw InputError(fmt::format("{} needs files, or a folder", command.name));
  const Call call(command, arguments);
  std::vector<std::string> paths;
  for (const Argument& operand : arguments.operands()) paths.push_back(word_of(operand.value));
  Warnings warnings;
  Batch batch(command, call, console, list_files(paths, warnings));
  for (const std::string& warning : warnings) console.warn(warning);
  try {
    batch.run();
  } catch (...) {
    const Report cut_short = report_failure(nullptr);
    return {.exit = note_exit(cut_short.exit), .complaint = cut_short.complaint};
  }
  return {.exit = gravest_exit, .complaint = batch.summary()};
}

}  // namespace bayesat::cli
