#include "bayesat/cli/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "bayesat/base/suggest.hpp"
#include "bayesat/cli/help.hpp"
#include "bayesat/cli/many_files.hpp"

namespace bayesat::cli {

const Command& find_command(const std::string& name, std::span<const Command> table) {
  const auto found = std::ranges::find(table, name, &Command::name);
  if (found != table.end()) return *found;
  std::vector<std::string> names{"--help", "--version"};
  for (const Command& command : table) names.emplace_back(command.name);
  std::string advice = suggestion(name, names);
  if (advice.empty()) advice = "; the command comes first, and 'bayesat --help' lists them";
  throw InputError(fmt::format("unknown command '{}'{}", name, advice));
}

void check_operands(const Command& command, const Arguments& arguments) {
  const std::vector<std::string>& operands = arguments.operands();
  const bool replaced = command.operands.empty() || arguments.has("formula") || arguments.has("list");
  const auto wanted = replaced ? 0 : static_cast<std::size_t>(std::ranges::count(command.operands, ' ')) + 1;
  if (operands.size() == wanted) return;
  const std::string cause = operands.size() < wanted
                                ? fmt::format("{} needs {}", command.name, command.operands)
                                : fmt::format("unexpected argument '{}'", operands[wanted]);
  throw InputError(fmt::format("{}\nUsage: {}", cause, usage(command)));
}

namespace {

/// A reader that has seen enough, such as `head`, is no cause for complaint.
Report report_lost_output(const OutputFailed& failure) {
  if (failure.error_number == EPIPE) return {.exit = Exit::stopped};
  return {.exit = Exit::bad_input,
          .complaint =
              "cannot write to standard output: " + std::generic_category().message(failure.error_number)};
}

Report dispatch(std::span<const std::string> words, std::span<const Command> table, Console& console,
                const Hooks& hooks, std::optional<Call>& call) {
  if (words.empty()) throw InputError("a command is needed\n\n" + overview());
  if (words[0] == "--version") return {"bayesat " BAYESAT_VERSION "\n"};
  if (words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
    return {words.size() > 1 ? help(find_command(words[1], table)) : overview()};
  }
  const Command& command = find_command(words[0], table);
  std::vector<Option> options = command.options;
  options.insert(options.end(), common_options().begin(), common_options().end());
  if (hooks.many_files) std::ranges::copy(many_files_options(command), std::back_inserter(options));
  Arguments arguments = Arguments::parse(words.subspan(1), options);
  if (arguments.has("help")) return {help(command)};
  if (hooks.many_files && wants_rows(command, arguments))
    return hooks.many_files(command, arguments, console);
  check_operands(command, arguments);
  call.emplace(std::move(arguments), console);
  if (hooks.starting) hooks.starting(*call, console);
  return command.run(*call);
}

}  // namespace

Report report_exception(const Call* call) {
  const auto stop = [&](const Stopped& why) {
    return call != nullptr ? call->stop_report(why) : stopped({}, why);
  };
  const auto fault = [](std::string_view what) {
    return Report{.exit = Exit::check_failed, .complaint = fmt::format("internal error: {}", what)};
  };
  try {
    throw;
  } catch (const InputError& error) {
    return {.exit = Exit::bad_input, .complaint = error.what()};
  } catch (const Stopped& why) {
    return stop(why);
  } catch (const std::bad_alloc&) {
    return stop({StopReason::memory_limit, "out of memory"});
  } catch (const std::length_error&) {
    return stop({StopReason::memory_limit, "out of memory"});
  } catch (const OutputFailed& failure) {
    return report_lost_output(failure);
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::broken_pipe) return report_lost_output({EPIPE});
    if (error.code() != std::errc::resource_unavailable_try_again) return fault(error.what());
    return stop({StopReason::memory_limit, "the system has no room for another thread"});
  } catch (const std::exception& error) {
    return fault(error.what());
  }
}

Exit deliver(const Report& report, bool as_json, Console& console) {
  Exit exit = report.exit;
  try {
    if (as_json && !report.json.is_null()) {
      console.print(report.json.dump().replace(0, 1, report.json_opening) + '\n');
    }
    if (!as_json && !report.text.empty()) console.print(report.text);
  } catch (...) {
    const Report failure = report_exception(nullptr);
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
    report = report_exception(call ? &*call : nullptr);
  }
  console.claim_ending();
  const Exit exit = deliver(report, call && call->wants_json(), console);
  if (hooks.finished) hooks.finished(exit);
  return exit;
}

}  // namespace bayesat::cli
