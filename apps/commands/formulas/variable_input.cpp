#include "bayesat/commands/formulas/variable_input.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bayesat/base/suggest.hpp"
#include "bayesat/formats/files/text.hpp"
#include "bayesat/formats/formulas/literal_weights.hpp"

namespace bayesat::commands {

VariableNames::VariableNames(const Circuit& circuit) : circuit_(&circuit) {
  for (const std::string& name : circuit.vocabulary.names) named_.emplace(name, Variable(named_.size()));
}

Variable VariableNames::find(const std::string& name) const {
  if (const auto found = named_.find(name); found != named_.end()) return found->second;
  const std::string missing = "the formula has no variable " + in_quotes(name);
  if (!named_.empty()) throw InputError(missing + suggestion(name, circuit_->vocabulary.names));
  const auto number = parse_count(std::string_view(name).substr(name.starts_with('x') ? 1 : 0));
  if (number && *number >= 1 && *number <= circuit_->inputs()) return Variable(*number - 1);
  throw InputError(
      fmt::format("{}; it has {}, numbered from 1", missing, counted(circuit_->inputs(), "variable")));
}

std::vector<Variable> read_chosen(const Arguments& arguments, const Circuit& circuit) {
  const VariableNames names(circuit);
  std::vector<Variable> chosen;
  for (const std::string& item : arguments.names(chosen_option.name)) {
    const std::size_t dash = item.find('-', 1);
    const Variable first = names.find(item.substr(0, dash));
    const Variable last = dash == std::string::npos ? first : names.find(item.substr(dash + 1));
    if (last < first) throw InputError(fmt::format("the range {} runs backwards", in_quotes(item)));
    for (std::uint32_t i = index(first); i <= index(last); ++i) chosen.push_back(Variable{i});
  }
  std::ranges::sort(chosen);
  chosen.erase(std::unique(chosen.begin(), chosen.end()), chosen.end());
  return chosen;
}

std::vector<Literal> literals_of(const Assignment& assignment) {
  std::vector<Literal> literals(assignment.size());
  for (std::uint32_t i = 0; i < literals.size(); ++i) literals[i] = {Variable{i}, assignment[i]};
  return literals;
}

Json signed_literals(std::span<const Literal> literals) {
  Json::Array numbers;
  for (const Literal literal : literals) numbers.emplace_back(dimacs_number(literal));
  return numbers;
}

Json named_values(std::span<const Literal> literals, const Vocabulary& vocabulary) {
  Json::Object values;
  for (const Literal literal : literals)
    values.emplace_back(vocabulary.name(literal.variable()), literal.is_positive());
  return values;
}

std::string spelled(std::span<const Literal> literals, const Vocabulary& vocabulary) {
  std::string text;
  for (const Literal literal : literals) {
    text.append(text.empty() ? "" : " ").append(literal.is_positive() ? "" : "!");
    text.append(vocabulary.name(literal.variable()));
  }
  return text.empty() ? "the empty assignment" : text;
}

}  // namespace bayesat::commands
