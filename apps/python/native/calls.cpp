#include "calls.hpp"

#include <atomic>
#include <csignal>
#include <sstream>
#include <thread>

#include "bayesat/cli/run.hpp"
#include "bayesat/questions/infer.hpp"
#include "request.hpp"

namespace bayesat::python {
namespace {

/// While it lives, SIGINT stops a budget and then goes on to Python's handler, which raises once we return.
/// That costs three system calls, where a thread that watched would cost more than a small query.
class Interrupts {
 public:
  explicit Interrupts(const Budget& budget) {
    if (!is_main_thread() || sigaction(SIGINT, nullptr, &previous) != 0) return;
    const bool is_plain_handler = (previous.sa_flags & SA_SIGINFO) == 0 && previous.sa_handler != SIG_DFL &&
                                  previous.sa_handler != SIG_IGN;
    if (!is_plain_handler) return;
    running = &budget;
    struct sigaction action = previous;
    action.sa_handler = interrupt;
    installed_ = sigaction(SIGINT, &action, nullptr) == 0;
  }
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;
  ~Interrupts() {
    if (!installed_) return;
    sigaction(SIGINT, &previous, nullptr);
    running = nullptr;
    // The handler may still be at work on another thread.
    while (handling > 0) std::this_thread::yield();
  }

 private:
  /// Python gives Ctrl-C to its main thread alone. A thread can become that by forking, but never cease to
  /// be.
  static bool is_main_thread() {
    static const nb::handle main_thread =
        nb::object(nb::module_::import_("threading").attr("main_thread")).release();
    thread_local bool is_main = false;
    if (!is_main)
      is_main = nb::cast<unsigned long>(main_thread().attr("ident")) == PyThread_get_thread_ident();
    return is_main;
  }

  static void interrupt(int signal) {
    ++handling;
    previous.sa_handler(signal);
    if (const Budget* budget = running) budget->stop(StopReason::interrupt);
    --handling;
  }

  static inline struct sigaction previous{};
  static inline std::atomic<const Budget*> running = nullptr;
  static inline std::atomic<int> handling = 0;
  bool installed_ = false;
};

struct Ending {
  cli::Report report;
  bool impossible_evidence = false;
};

Ending attempt(cli::Call& call, const Work& work) {
  const Interrupts interrupts(call.budget());
  const nb::gil_scoped_release released;
  try {
    return {work(call)};
  } catch (const questions::ImpossibleEvidence&) {
    return {cli::report_exception(&call), true};
  } catch (...) {
    return {cli::report_exception(&call)};
  }
}

std::string take_text(std::ostringstream& stream) {
  stream.clear();
  return std::move(stream).str();
}

/// A command that streams has printed the start of its object.
nb::object answer_of(const cli::Report& report, const std::string& printed) {
  if (report.json.is_null()) return nb::dict();
  if (printed.empty()) return to_python(report.json);
  return support("parse_json")(to_text(printed + report.json.dump().replace(0, 1, report.json_opening)));
}

/// The class in `bayesat._support` for an ending, or null for an answer. A check that fails without a
/// complaint has found a fault in the user's work, and that is an answer.
const char* error_for(const Ending& ending) {
  switch (ending.report.exit) {
    case cli::Exit::bad_input:
      return ending.impossible_evidence ? "ImpossibleEvidence" : "InputError";
    case cli::Exit::stopped:
      return "Stopped";
    case cli::Exit::check_failed:
      return ending.report.complaint.empty() ? nullptr : "CheckFailed";
    default:
      return nullptr;
  }
}

void set_error(const char* type, std::string_view message, const nb::object& answer) {
  const nb::object error = support(type).attr("reported")(to_text(message), answer);
  PyErr_SetObject(error.type().ptr(), error.ptr());
}

}  // namespace

nb::object run_call(const cli::Command& command, const nb::tuple& operands, const nb::dict& options,
                    const Work& work) {
  Request request(command, operands, options);
  // Making a stream takes longer than a small query. Both are emptied before any Python code can run again.
  thread_local std::ostringstream out;
  thread_local std::ostringstream err;
  cli::Console console({out, err});
  cli::Call call(request.take_arguments(), console);
  cli::check_operands(command, call.arguments());
  request.lend_models(call);
  const Ending ending = attempt(call, work);
  const std::string printed = take_text(out);
  const std::string warned = take_text(err);
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  if (!warned.empty()) support("warn")(to_text(warned));
  nb::object answer = answer_of(ending.report, printed);
  const char* const error = error_for(ending);
  if (error == nullptr) return answer;
  set_error(error, ending.report.complaint, answer);
  throw nb::python_error();
}

void translate_errors() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const InputError& error) {
      set_error("InputError", error.what(), nb::dict());
    }
  });
}

}  // namespace bayesat::python
