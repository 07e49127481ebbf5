#include "bayesat/cli/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "bayesat/cli/help.hpp"
#include "bayesat/cli/many_files.hpp"
#include "bayesat/cli/parse_arguments.hpp"

namespace bayesat::cli {
namespace {

Report dispatch(std::span<const std::string> words, std::span<const Command> table, Console& console,
                const Hooks& hooks, std::optional<Call>& call) {
  if (words.empty()) throw InputError("a command is needed\n\n" + overview());
  if (words[0] == "--version") return {"bayesat " BAYESAT_VERSION "\n"};
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    return {words.size() > 1 ? help(find_command(words[1], table)) : overview()};
  }
  const Command& command = find_command(words[0], table);
  std::vector<Option> options = command.options;
  options.insert(options.end(), shared_options().begin(), shared_options().end());
  if (hooks.many_files) std::ranges::copy(many_files_options(command), std::back_inserter(options));
  Arguments arguments = parse_arguments(words.subspan(1), options);
  if (arguments.has("help")) return {help(command)};
  if (hooks.many_files && wants_rows(command, arguments))
    return hooks.many_files(command, arguments, console);
  const Listener listener{[&console](std::string_view warning) { console.warn(warning); },
                          [&console, as_json = arguments.has("json")](const Entry& entry) {
                            console.print_entry(entry, as_json);
                          }};
  call.emplace(command, std::move(arguments), listener);
  if (hooks.starting) hooks.starting(*call, console);
  return call->run();
}

}  // namespace

Report report_failure(const Call* call) {
  try {
    throw;
  } catch (const OutputFailed& failure) {
    // A reader that has seen enough, such as `head`, is no cause for complaint.
    if (failure.error_number == EPIPE) return {.exit = Exit::stopped};
    return {.exit = Exit::bad_input,
            .complaint =
                "cannot write to standard output: " + std::generic_category().message(failure.error_number)};
  } catch (...) {
    return call != nullptr ? call->failure() : report_exception({}, Arguments());
  }
}

Exit deliver(const Report& report, bool as_json, Console& console) {
  Exit exit = report.exit;
  try {
    console.print_answer(report, as_json);
  } catch (...) {
    const Report failure = report_failure(nullptr);
    if (!failure.complaint.empty()) console.complain(failure.complaint);
    exit = failure.exit;
  }
  if (!report.complaint.empty()) console.complain(report.complaint);
  return exit;
}

Exit run(std::span<const std::string> words, Streams streams, const Hooks& hooks,
         std::span<const Command> table) {
  Console console(streams);
  std::optional<Call> call;
  Report report;
  try {
    report = dispatch(words, table, console, hooks, call);
  } catch (...) {
    report = report_failure(call ? &*call : nullptr);
  }
  console.begin_ending();
  const Exit exit = deliver(report, call && call->wants_json(), console);
  if (hooks.finished) hooks.finished(exit);
  return exit;
}

}  // namespace bayesat::cli
