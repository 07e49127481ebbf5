// From the words of a command line to its exit code. Boost.Program_options enters the project here.
#include "bayesat/cli/run.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>
#include <cerrno>
#include <system_error>

#include "bayesat/base/error.hpp"
#include "bayesat/base/suggest.hpp"
#include "bayesat/cli/help.hpp"
#include "bayesat/cli/many_files.hpp"

namespace bayesat::cli {
namespace {

namespace po = boost::program_options;

std::vector<po::option> split_options(std::span<const std::string> words, std::span<const Option> options) {
  po::options_description known;
  for (const Option& option : options) {
    std::string names(option.name);
    if (option.letter != 0) names += {',', option.letter};
    known.add_options()(names.c_str(), new po::untyped_value(option.value.empty()));
  }
  // A prefix that is unique today would break a user's script once an option is added.
  const int style = po::command_line_style::unix_style & ~po::command_line_style::allow_guessing;
  try {
    return po::command_line_parser(std::vector(words.begin(), words.end()))
        .options(known)
        .style(style)
        .allow_unregistered()
        .run()
        .options;
  } catch (const po::error& error) {
    throw InputError(error.what());
  }
}

[[noreturn]] void refuse_unknown(const po::option& typed, std::span<const Option> options) {
  std::string word = typed.original_tokens.empty() ? typed.string_key : typed.original_tokens.front();
  word = word.substr(0, word.find('='));
  std::vector<std::string> names;
  for (const Option& option : options) names.push_back(fmt::format("--{}", option.name));
  const auto completes = [&](const std::string& name) { return name.starts_with(word); };
  if (std::ranges::count_if(names, completes) == 1) {
    const std::string completed = *std::ranges::find_if(names, completes);
    throw InputError(fmt::format("unknown option '{}'{}", word, suggestion(completed, names)));
  }
  throw InputError(fmt::format("unknown option '{}'{}", word, suggestion(word, names)));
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

Arguments parse_arguments(std::span<const std::string> words, std::span<const Option> options) {
  Arguments arguments;
  for (const po::option& typed : split_options(words, options)) {
    if (typed.position_key >= 0) {
      arguments.add_operand({typed.value.front()});
      continue;
    }
    const auto option = std::ranges::find(options, typed.string_key, &Option::name);
    if (option == options.end()) refuse_unknown(typed, options);
    const std::string value = typed.value.empty() ? "" : typed.value.front();
    // Boost takes the next word as the value even when it is another long option.
    if (typed.original_tokens.size() > 1 && value.starts_with("--")) {
      throw InputError(fmt::format("--{} needs a value: --{} {}", option->name, option->name, option->value));
    }
    if (!option->repeats && arguments.text(option->name).value_or(value) != value) {
      throw InputError(fmt::format("--{} is given twice, with different values", option->name));
    }
    arguments.add(option->name, {value});
  }
  return arguments;
}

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
