#include "bayesat/teaching/explain/models.hpp"

#include <fmt/core.h>

#include "bayesat/teaching/draw/diagrams.hpp"
#include "bayesat/teaching/notation.hpp"

namespace bayesat::teaching {
namespace {

constexpr std::size_t most_variables = 16;
constexpr std::size_t most_clauses = 24;
constexpr std::size_t most_vertices = 72;

bool is_fair_root(const Network& network, Vertex vertex) {
  const Node& node = network[vertex];
  return node.parents.empty() && *node.states == *boolean_states() &&
         network.probability(vertex, true_state, {}) == ratio(1, 2);
}

}  // namespace

bool is_small(const Formula& formula) {
  return formula.variables <= most_variables && formula.clauses.size() <= most_clauses;
}

bool is_small(const Network& network) {
  return network.size() <= most_vertices;
}

std::string formula_text(const Formula& formula, const Vocabulary& vocabulary) {
  if (formula.clauses.empty()) return "true";
  return listed(formula.clauses.size(), " ∧ ",
                [&](std::size_t i) { return clause_text(formula.clauses[i], vocabulary); });
}

void write_out(Section& section, const Formula& formula, const Vocabulary& vocabulary) {
  const std::size_t inputs = formula.variables - vocabulary.gates.size();
  const std::string parts =
      vocabulary.gates.empty() ? "" : ", with " + counted(vocabulary.gates.size(), "nested part") + ",";
  const std::string size = fmt::format("{}{} over {}", counted(formula.clauses.size(), "clause"), parts,
                                       counted(inputs, "variable"));
  if (!is_small(formula)) return section.say("The formula has " + size + ".");
  section.say("The formula has " + size + ":");
  section.say("    " + formula_text(formula, vocabulary));
  for (std::size_t i = 0; i < vocabulary.gates.size(); ++i) {
    const Clause gate = vocabulary.gates[i];
    const std::string conjunction =
        listed(gate.size(), " ∧ ", [&](std::size_t j) { return literal_text(gate[j], vocabulary); });
    section.say(fmt::format("    where {} = {}",
                            literal_text(positive(static_cast<Variable>(inputs + i)), vocabulary),
                            gate.empty() ? "true" : conjunction));
  }
}

void write_out(Section& section, const Network& network, std::uint32_t first) {
  if (!is_small(network)) return section.say(fmt::format("The network has {} vertices.", network.size()));
  const Diagram diagram = network_diagram(network);
  Vertices fair;
  for (std::uint32_t i = first; i < network.size(); ++i) {
    if (is_fair_root(network, Vertex{i})) fair.push_back(Vertex{i});
  }
  if (!fair.empty())
    section.say("Roots that are true with probability 1/2: " + list_text(Dag(network), fair) + ".");
  for (std::uint32_t i = first; i < network.size(); ++i) {
    const Box& box = diagram.boxes[i];
    if (is_fair_root(network, Vertex{i})) continue;
    section.say(box.rows.empty() ? fmt::format("    {} = {}", box.title, box.note)
                                 : "The table of " + box.title + ":");
    for (const Row& row : box.rows) section.remarks.back().table.push_back(row.cells);
  }
}

}  // namespace bayesat::teaching
