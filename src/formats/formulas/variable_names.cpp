#include "bayesat/formats/variable_names.hpp"

#include <algorithm>

#include "bayesat/formats/files/text.hpp"

namespace bayesat {

std::vector<std::pair<Variable, std::string>> variable_names(const DimacsFile& file) {
  std::vector<std::pair<Variable, std::string>> names;
  for (std::uint32_t i = 0; file.circuit && i < file.circuit->vocabulary.names.size(); ++i)
    names.emplace_back(Variable{i}, file.circuit->vocabulary.names[i]);
  for (std::string_view rest = file.comments; !(rest = trimmed(rest)).empty();) {
    std::string_view line = take_line(rest);
    const auto number = parse_count(take_word(line));
    const std::string_view name = trimmed(line);
    if (number && *number >= 1 && *number <= file.inputs() && !name.empty())
      names.emplace_back(Variable(*number - 1), name);
  }
  if (2 * names.size() <= file.inputs())
    std::erase_if(names, [](const auto& named) { return std::ranges::any_of(named.second, is_space); });
  return names;
}

}  // namespace bayesat
