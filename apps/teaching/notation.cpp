#include "bayesat/teaching/notation.hpp"

#include <fmt/core.h>

#include "bayesat/number/decimal.hpp"

namespace bayesat::teaching {
namespace {

constexpr std::size_t most_listed = 24;

}  // namespace

std::string joined(std::span<const std::string> items, std::string_view separator) {
  std::string text;
  for (std::size_t i = 0; i < items.size(); ++i) text.append(i == 0 ? "" : separator).append(items[i]);
  return text;
}

std::string listed(std::size_t count, std::string_view separator,
                   const std::function<std::string(std::size_t)>& item) {
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < count && i < most_listed; ++i) texts.push_back(item(i));
  const std::string list = joined(texts, separator);
  return texts.size() == count ? list : fmt::format("{} and {} more", list, count - texts.size());
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  if (count != 1 && !many.empty()) return fmt::format("{} {}", count, many);
  return fmt::format("{} {}{}", count, one, count == 1 ? "" : "s");
}

std::string list_text(const Dag& graph, std::span<const Vertex> vertices) {
  return listed(vertices.size(), ", ", [&](std::size_t i) { return graph.name(vertices[i]); });
}

std::string set_text(const Dag& graph, std::span<const Vertex> vertices) {
  return "{" + list_text(graph, vertices) + "}";
}

std::string path_text(const Dag& graph, std::span<const Vertex> path) {
  std::string text;
  for (std::size_t i = 0; i < path.size(); ++i) {
    if (i > 0) text += graph.has_edge(path[i - 1], path[i]) ? " -> " : " <- ";
    text += graph.name(path[i]);
  }
  return text;
}

std::string findings_text(const Network& network, const Findings& findings) {
  return listed(findings.size(), ", ", [&](std::size_t i) {
    const Node& node = network[findings[i].vertex];
    return node.name + "=" + (*node.states)[index(findings[i].state)];
  });
}

std::string gate_text(const Network& network, Vertex gate) {
  const Node& node = network[gate];
  const auto& rule = std::get<Gate>(*node.rule);
  const bool any = rule.kind == Gate::Kind::any;
  if (node.parents.empty()) return any ? "false" : "true";
  return listed(node.parents.size(), any ? " ∨ " : " ∧ ", [&](std::size_t i) {
    const Node& parent = network[node.parents[i]];
    if (*parent.states != *boolean_states())
      return findings_text(network, {{node.parents[i], rule.inputs[i]}});
    return (rule.inputs[i] == true_state ? "" : "¬") + parent.name;
  });
}

std::string literal_text(Literal literal, const Vocabulary& vocabulary) {
  const std::uint32_t variable = index(literal.variable());
  const bool is_gate = !vocabulary.names.empty() && variable >= vocabulary.names.size();
  return (literal.is_positive() ? "" : "¬") +
         (is_gate ? fmt::format("[{}]", variable - vocabulary.names.size() + 1)
                  : vocabulary.name(literal.variable()));
}

std::string clause_text(Clause clause, const Vocabulary& vocabulary) {
  return "(" +
         listed(clause.size(), " ∨ ", [&](std::size_t i) { return literal_text(clause[i], vocabulary); }) +
         ")";
}

std::string entry_text(const Rational& value) {
  const std::optional<std::string> decimal = exact_decimal(value);
  return decimal && decimal->size() <= 12 ? *decimal : shortened(value, 30);
}

}  // namespace bayesat::teaching
