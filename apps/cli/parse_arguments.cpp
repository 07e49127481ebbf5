#include "bayesat/cli/parse_arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/program_options/options_description.hpp>
#include <boost/program_options/parsers.hpp>

#include "bayesat/base/error.hpp"
#include "bayesat/base/suggest.hpp"

namespace bayesat::cli {
namespace {

using commands::Option;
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

}  // namespace

commands::Arguments parse_arguments(std::span<const std::string> words, std::span<const Option> options) {
  commands::Arguments arguments;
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

}  // namespace bayesat::cli
