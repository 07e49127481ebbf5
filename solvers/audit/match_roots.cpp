// Which vertex of someone else's network stands for which variable of a formula, and in which state it is
// true.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "bayesat/audit/check_reduction.hpp"
#include "bayesat/base/error.hpp"

namespace bayesat::audit {
namespace {

std::string folded(std::string name) {
  std::erase(name, '_');
  for (char& letter : name)
    letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter + 'a' - 'A') : letter;
  return name;
}

std::string stem_of(const std::string& name) {
  return name.substr(0, name.find_last_not_of("0123456789") + 1);
}

bool means_true(const std::string& state, const std::string& other) {
  constexpr std::array<std::array<std::string_view, 2>, 5> pairs{
      {{"true", "false"}, {"t", "f"}, {"yes", "no"}, {"y", "n"}, {"on", "off"}}};
  const std::string first = folded(state);
  const std::string second = folded(other);
  if (first.ends_with('1') && second == first.substr(0, first.size() - 1) + '0') return true;
  return std::ranges::any_of(pairs, [&](const auto& pair) { return pair[0] == first && pair[1] == second; });
}

State true_state_of(const Node& node, const std::string& variable, const RootHints& hints) {
  const std::vector<std::string>& states = *node.states;
  if (states.size() != 2) {
    throw InputError(fmt::format("'{}' cannot stand for the variable {}: it has {} states, and not 2",
                                 node.name, variable, states.size()));
  }
  for (const std::uint32_t state : {0U, 1U}) {
    if (states[state] == hints.true_state) return State{state};
  }
  for (const std::uint32_t state : {0U, 1U}) {
    if (means_true(states[state], states[1 - state])) return State{state};
  }
  throw InputError(fmt::format("it is unclear which of the states '{}' and '{}' of '{}' means true",
                               states[0], states[1], node.name))
      .advising("Name it with --true-state");
}

/// A root that is no constant.
bool is_random_root(const Network& network, Vertex vertex) {
  if (!network[vertex].parents.empty()) return false;
  for (std::uint32_t state = 0; state < network[vertex].state_count(); ++state) {
    if (network.probability(vertex, State{state}, {}) == 1) return false;
  }
  return true;
}

class Matcher {
 public:
  Matcher(const Circuit& circuit, const Network& network)
      : circuit_(circuit), network_(network), vertices_(circuit.inputs()), is_taken_(network.size()) {}

  void take(Variable variable, Vertex vertex) {
    if (is_taken_[index(vertex)]) {
      throw InputError(fmt::format("'{}' cannot stand for two variables", network_[vertex].name));
    }
    is_taken_[index(vertex)] = true;
    vertices_[index(variable)] = vertex;
  }

  /// Pairs what is still open, wherever a variable's key is that of just one vertex. An empty key is none.
  void pair_by(const auto& variable_key, const auto& vertex_key) {
    if (std::ranges::all_of(vertices_, [](const auto& vertex) { return vertex.has_value(); })) return;
    std::unordered_map<std::string, std::optional<Vertex>> candidates;
    for (std::uint32_t i = 0; i < network_.size(); ++i) {
      std::string key = is_taken_[i] ? std::string() : vertex_key(Vertex{i});
      if (key.empty()) continue;
      const auto [place, is_new] = candidates.try_emplace(std::move(key), Vertex{i});
      if (!is_new) place->second.reset();
    }
    for (std::uint32_t i = 0; i < vertices_.size(); ++i) {
      const auto found = vertices_[i] ? candidates.end() : candidates.find(variable_key(Variable{i}));
      if (found != candidates.end() && found->second && !is_taken_[index(*found->second)]) {
        take(Variable{i}, *found->second);
      }
    }
  }

  /// A variable with no vertex is the network's mistake, unless a root is left that may be meant for it.
  void refuse_if_unclear() const {
    std::uint32_t spare = 0;
    while (spare < network_.size() && (is_taken_[spare] || !is_random_root(network_, Vertex{spare}))) ++spare;
    if (spare == network_.size()) return;
    for (const auto literals : {circuit_.formula.clauses.items(), circuit_.vocabulary.gates.items()}) {
      for (const Literal literal : literals) {
        const std::uint32_t variable = index(literal.variable());
        if (variable >= vertices_.size() || vertices_[variable]) continue;
        throw InputError(
            fmt::format("no vertex is named after the variable {}, and no variable after the root '{}'",
                        circuit_.vocabulary.name(literal.variable()), network_.nodes[spare].name))
            .advising("Pair them with --roots");
      }
    }
  }

  const std::vector<std::optional<Vertex>>& vertices() const { return vertices_; }

 private:
  const Circuit& circuit_;
  const Network& network_;
  std::vector<std::optional<Vertex>> vertices_;
  std::vector<bool> is_taken_;
};

/// The numbers of the roots that are named like most of them: a stem, and then digits.
std::map<Vertex, std::uint32_t> root_numbers(const Network& network) {
  std::unordered_map<std::string, std::size_t> uses;
  std::string commonest;
  for (const Vertex vertex : all_vertices(network)) {
    if (!is_random_root(network, vertex)) continue;
    const std::string stem = stem_of(network[vertex].name);
    const std::size_t count = ++uses[stem];
    if (count > uses[commonest]) commonest = stem;
  }
  std::map<Vertex, std::uint32_t> numbers;
  for (const Vertex vertex : all_vertices(network)) {
    const Node& node = network[vertex];
    if (!node.parents.empty() || stem_of(node.name) != commonest) continue;
    const std::string digits = node.name.substr(commonest.size());
    if (!digits.empty() && digits.size() <= 9)
      numbers[vertex] = static_cast<std::uint32_t>(std::stoul(digits));
  }
  return numbers;
}

bool count_from_zero(const std::map<Vertex, std::uint32_t>& numbers, std::uint32_t variables) {
  return std::ranges::any_of(numbers, [](const auto& entry) { return entry.second == 0; }) &&
         std::ranges::none_of(numbers, [&](const auto& entry) { return entry.second == variables; });
}

}  // namespace

RootMap match_roots(const Circuit& circuit, const Network& network, const RootHints& hints) {
  Matcher matcher(circuit, network);
  for (const auto& [variable, vertex] : hints.vertices) matcher.take(variable, vertex);
  const auto name = [&](Variable variable) { return circuit.vocabulary.name(variable); };
  std::map<Vertex, std::uint32_t> numbers;
  if (circuit.vocabulary.names.empty()) numbers = root_numbers(network);
  const bool from_zero = count_from_zero(numbers, circuit.inputs());
  if (!from_zero) {
    matcher.pair_by(name, [&](Vertex vertex) { return network[vertex].name; });
    matcher.pair_by(
        [&](Variable variable) { return folded(name(variable)); },
        [&](Vertex vertex) { return network[vertex].parents.empty() ? folded(network[vertex].name) : ""; });
  }
  matcher.pair_by(
      [&](Variable variable) { return std::to_string(index(variable) + (from_zero ? 0 : 1)); },
      [&](Vertex vertex) { return numbers.contains(vertex) ? std::to_string(numbers.at(vertex)) : ""; });
  matcher.refuse_if_unclear();
  RootMap roots(circuit.inputs());
  for (std::uint32_t i = 0; i < roots.size(); ++i) {
    if (const auto vertex = matcher.vertices()[i]) {
      roots[i] = Finding{*vertex, true_state_of(network[*vertex], name(Variable{i}), hints)};
    }
  }
  return roots;
}

}  // namespace bayesat::audit
