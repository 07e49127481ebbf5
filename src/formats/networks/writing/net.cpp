// Hugin NET, with a level of parentheses for each parent.
#include <algorithm>

#include "bayesat/formats/networks/writing/portable.hpp"
#include "bayesat/formats/networks/writing/rows.hpp"

namespace bayesat::writing {
namespace {

/// pgmpy sees a node wherever that word ends, even in a note.
bool net_spells_variable(std::string_view name) {
  constexpr std::string_view keywords[] = {"net",      "potential",  "data",     "experience",
                                           "discrete", "continuous", "decision", "utility",
                                           "function", "class",      "instance"};
  return is_identifier(name) && !name.ends_with("node") &&
         std::ranges::find(keywords, name) == std::end(keywords);
}

/// pgmpy splits at blanks, commas and parentheses even inside quotes, and pyAgrum reads only ASCII.
bool net_spells_state(std::string_view name) {
  return !name.empty() &&
         std::ranges::all_of(name, [](char letter) { return letter > ' ' && letter <= '~'; }) &&
         name.find_first_of("\"\\(),") == name.npos && name.find("//") == name.npos &&
         name.find("/*") == name.npos && name.find("data=") == name.npos && !name.ends_with("node");
}

constexpr Dialect net{FileKind::net, net_spells_variable, net_spells_state};

void write_node(Output& output, const Node& node) {
  output << "\nnode " << node.name << "\n{\n  states = (";
  for (const std::string& state : *node.states)
    output << '"' << state << (&state == &node.states->back() ? "\");\n}\n" : "\" ");
}

}  // namespace

Warnings write_net(Output& output, const NetworkFile& file) {
  const Portable portable(file, net);
  const Network& network = portable.network();
  portable.write_notes(output, "% ", "\n");
  output << "net\n{\n  name = \"" << portable.name() << "\";\n}\n";
  for (const Node& node : network.nodes) write_node(output, node);
  const auto open = [](std::string& text, const Node&, std::span<const State> states) {
    text += "\n    (";
    for (std::size_t i = states.size(); i > 0 && states[i - 1] == State{0}; --i) text += '(';
  };
  const auto close = [&](std::string& text, const Node& node, std::span<const State> states) {
    text += ')';
    for (std::size_t i = states.size(); i > 0; --i) {
      if (index(states[i - 1]) + 1 < network[node.parents[i - 1]].state_count()) break;
      text += ')';
    }
  };
  TableWriter tables(network, open, " ", close);
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    const Node& node = network.nodes[i];
    output << "\npotential (" << node.name << (node.parents.empty() ? "" : " |");
    for (const Vertex parent : node.parents) output << ' ' << network[parent].name;
    output << ")\n{\n  data =";
    tables.write(output, Vertex{i});
    output << ";\n}\n";
  }
  return portable.notices();
}

}  // namespace bayesat::writing
