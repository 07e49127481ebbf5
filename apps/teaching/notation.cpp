#include "bayesat/teaching/notation.hpp"

#include <fmt/core.h>

#include "bayesat/number/decimal.hpp"

namespace bayesat::teaching {
namespace {

constexpr std::size_t most_listed = 24;

bool is_boolean(const Node& node) {
  const auto& states = *node.states;
  return states.size() == 2 && std::min(states[0], states[1]) == "false" &&
         std::max(states[0], states[1]) == "true";
}

/// This only chooses which of a gate's two states is described. The text names it, so it is true either way.
bool is_true_first(const Node& gate) {
  for (const std::string_view word : {"true", "t", "yes", "y", "1", "on", "present", "positive"}) {
    if (equal_ignoring_case((*gate.states)[0], word)) return true;
  }
  return false;
}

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

Json names_json(const Dag& graph, std::span<const Vertex> vertices) {
  Json::Array names;
  for (const Vertex vertex : vertices) names.emplace_back(graph.name(vertex));
  return names;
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

const Gate* gate_of(const Node& node) {
  return std::get_if<Gate>(node.rule.get());
}

bool is_disjunction(const Network& network, Vertex gate) {
  const Node& node = network[gate];
  return (std::get<Gate>(*node.rule).kind == Gate::Kind::any) != is_true_first(node);
}

std::string gate_text(const Network& network, Vertex gate) {
  const Node& node = network[gate];
  // The rule tells when the second state holds. De Morgan's laws turn it into the rule for the first.
  const bool negate = is_true_first(node), any = is_disjunction(network, gate);
  const auto input_text = [&](std::size_t i) {
    const Node& parent = network[node.parents[i]];
    const std::size_t state = index(std::get<Gate>(*node.rule).inputs[i]);
    if (parent.state_count() != 2) return parent.name + (negate ? "≠" : "=") + (*parent.states)[state];
    const std::string& name = (*parent.states)[negate ? 1 - state : state];
    return !is_boolean(parent) ? parent.name + "=" + name : name == "true" ? parent.name : "¬" + parent.name;
  };
  const std::string condition = !node.parents.empty()
                                    ? listed(node.parents.size(), any ? " ∨ " : " ∧ ", input_text)
                                    : fmt::format("{}", !any);
  return is_boolean(node) ? condition : (*node.states)[negate ? 0 : 1] + " iff " + condition;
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
