#include "bayesat/commands/command.hpp"

#include <algorithm>

#include "bayesat/base/suggest.hpp"

namespace bayesat::commands {
namespace {

std::vector<std::string_view> words_in(std::string_view list) {
  std::vector<std::string_view> words;
  while (!list.empty()) {
    words.push_back(list.substr(0, list.find(' ')));
    list.remove_prefix(std::min(words.back().size() + 1, list.size()));
  }
  return words;
}

}  // namespace

const Command& find_command(const std::string& name, std::span<const Command> table) {
  const auto found = std::ranges::find(table, name, &Command::name);
  if (found != table.end()) return *found;
  std::vector<std::string> names{"--help", "--version"};
  for (const Command& command : table) names.emplace_back(command.name);
  std::string advice = suggestion(name, names);
  if (advice.empty()) advice = "; the command comes first, and 'bayesat --help' lists them";
  throw InputError(fmt::format("unknown command '{}'{}", name, advice));
}

std::string usage(const Command& command) {
  return fmt::format("bayesat {} {}{}[OPTIONS]", command.name, command.operands,
                     command.operands.empty() ? "" : " ");
}

const std::vector<Option>& common_options() {
  static const std::vector<Option> options{
      {"time-limit", "SECONDS", "Stop after this long"},
      {"memory-limit", "SIZE", "Stay within this much memory, such as 500M (default: 3/4 of the machine's)"},
      {"threads", "N", "Use at most N threads (default: all cores); never changes an exact answer"},
      {"seed", "N", "Seed for whatever is drawn at random (default: 0); never changes an exact answer"},
  };
  return options;
}

void add_unknown_keys(Json& answer, const Command& command, const Arguments& arguments) {
  if (answer.is_null()) return;
  const auto any_given = [&](std::string_view options) {
    return std::ranges::any_of(words_in(options), [&](std::string_view name) { return arguments.has(name); });
  };
  for (const Keys& keys : command.keys) {
    if ((!keys.with.empty() && !any_given(keys.with)) || any_given(keys.without)) continue;
    for (const std::string_view name : words_in(keys.names)) {
      if (std::ranges::count(answer.as<Json::Object>(), name, &Json::Object::value_type::first) == 0)
        answer.add(std::string(name), nullptr);
    }
  }
}

}  // namespace bayesat::commands
