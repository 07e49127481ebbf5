// Solvers poll their budget, but not from inside a long GMP call or a read that blocks. So a watchdog thread
// asks them to stop, waits briefly for the bounds that they have proved, and failing that prints the stop
// report itself and ends the process. Nobody waits for the watchdog, so a short run pays only for its start.
#include "bayesat/cli/process.hpp"

#include <fmt/core.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <iostream>

#include "bayesat/base/machine.hpp"
#include "bayesat/cli/many_files.hpp"
#include "bayesat/cli/run.hpp"

namespace bayesat::cli {
namespace {

using namespace std::chrono_literals;

constexpr auto tick = 10ms;
constexpr double grace_seconds = 0.5;
constexpr suseconds_t last_words_microseconds = 250'000;
constexpr double progress_after_seconds = 1;
constexpr double progress_every_seconds = 0.1;

// Signal handlers and GMP's allocator take no context. These outlive every use, as the process ends first.
Call* running_call = nullptr;
Console* running_console = nullptr;
std::atomic<bool> interrupted = false;

[[noreturn]] void end_process(Exit exit) {
  std::_Exit(static_cast<int>(exit));
}

void interrupt(int /*signal*/) {
  interrupted = true;
  running_call->budget().stop(StopReason::interrupt);
}

/// Ends the run with the report for the exception being handled, from any thread, without unwinding.
[[noreturn]] void abandon() {
  running_console->begin_ending();
  // Whoever reads our output may have stopped reading.
  handle(SIGALRM, [](int) { end_process(Exit::stopped); });
  const itimerval soon{{}, {0, last_words_microseconds}};
  setitimer(ITIMER_REAL, &soon, nullptr);
  try {
    end_process(deliver(report_failure(running_call), running_call->wants_json(), *running_console));
  } catch (...) {
    std::cerr << "bayesat: stopped: out of memory\n";
    end_process(Exit::stopped);
  }
}

template <class Exception>
[[noreturn]] void abandon_with(const Exception& exception) {
  try {
    throw exception;
  } catch (...) {
    abandon();
  }
}

/// GMP's allocator may neither return null nor throw.
void* allocated(void* block) {
  if (block == nullptr) abandon_with(std::bad_alloc());
  return block;
}

std::string progress_line(const Budget& budget) {
  const Progress progress = budget.progress();
  std::string line = fmt::format("{:.1f} s  {} MB  {:.45}", budget.elapsed_seconds(), resident_bytes() >> 20,
                                 progress.stage.empty() ? "working" : progress.stage);
  if (progress.fraction) line += fmt::format("  {:.1f}%", *progress.fraction * 100);
  return line;
}

[[noreturn]] void watch(const Budget& budget) {
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
  double next_progress = progress_after_seconds;
  double last_running = 0;
  while (true) {
    std::this_thread::sleep_for(tick);
    const double now = budget.elapsed_seconds();
    if (running_console->is_ending()) {
      // A finished answer may take as long as its reader likes.
      if (!interrupted) last_running = now;
      if (now - last_running > grace_seconds + 0.25) end_process(Exit::stopped);
      continue;
    }
    const std::size_t resident = resident_bytes();
    if (resident > budget.memory()) budget.stop(StopReason::memory_limit);
    if (const auto reason = budget.stop_reason()) {
      const bool overflowing = resident - resident / 32 > budget.memory();
      if (overflowing || now - last_running > grace_seconds) abandon_with(Stopped(*reason));
      continue;
    }
    last_running = now;
    if (on_terminal && now >= next_progress) {
      running_console->show_progress(progress_line(budget));
      next_progress = now + progress_every_seconds;
    }
  }
}

void supervise(Call& call, Console& console) {
  running_call = &call;
  running_console = &console;
  handle(SIGINT, interrupt);
  handle(SIGTERM, interrupt);
  mp_set_memory_functions(
      [](std::size_t size) { return allocated(std::malloc(size)); },
      [](void* block, std::size_t, std::size_t size) { return allocated(std::realloc(block, size)); },
      nullptr);
  // An exception that escapes a thread or a destructor ends the run as it would have anywhere else.
  std::set_terminate([] { std::current_exception() ? abandon() : std::abort(); });
  std::thread(watch, call.budget()).detach();
}

}  // namespace

void handle(int signal, void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESTART;
  sigaction(signal, &action, nullptr);
}

void run_process(std::span<const std::string> words, std::span<const Command> table) {
  // A write then fails with an error that we can report.
  handle(SIGPIPE, [](int) {});
  handle(SIGXFSZ, [](int) {});
  end_process(run(words, {std::cout, std::cerr}, {supervise, end_process, run_many_files}, table));
}

}  // namespace bayesat::cli
