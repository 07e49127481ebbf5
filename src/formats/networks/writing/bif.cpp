// BIF as bnlearn lays it out, with bare names only: pyAgrum reads no quoted ones.
#include <algorithm>

#include "bayesat/formats/files/text.hpp"
#include "bayesat/formats/networks/writing/portable.hpp"
#include "bayesat/formats/networks/writing/rows.hpp"

namespace bayesat::writing {
namespace {

/// A name may start with digits, unless it goes on like a number.
bool is_word(std::string_view name) {
  constexpr std::string_view keywords[] = {"network", "variable", "probability", "property",
                                           "type",    "discrete", "table",       "default"};
  const auto* const rest = std::ranges::find_if_not(name, is_digit);
  if (rest == name.end() || (!is_letter(*rest) && *rest != '_')) return false;
  if (rest != name.begin() && (*rest == 'e' || *rest == 'E')) return false;
  const auto fits = [](char letter) {
    return is_letter(letter) || is_digit(letter) || letter == '_' || letter == '-' || letter == '.';
  };
  return std::ranges::all_of(name, fits) && std::ranges::find(keywords, name) == std::end(keywords);
}

bool spells_state(std::string_view name) {
  constexpr std::uint64_t largest_integer = 999'999'999;
  return is_word(name) ||
         parse_count(name.substr(name.starts_with('-') ? 1 : 0)).value_or(UINT64_MAX) <= largest_integer;
}

/// pgmpy takes the end of `vegetable1` for a table of one number.
bool spells_variable(std::string_view name) {
  for (const std::string_view keyword : {"table", "default"}) {
    for (std::size_t at = name.find(keyword); at != name.npos; at = name.find(keyword, at + 1)) {
      if (name.substr(at + keyword.size(), 1).find_first_of("0123456789-.eE") == 0) return false;
    }
  }
  return is_word(name);
}

constexpr Dialect bif{FileKind::bif, spells_variable, spells_state};

void write_variable(Output& output, const Node& node) {
  output << "variable " << node.name << " {\n  type discrete [ " << node.state_count() << " ] { ";
  for (const std::string& state : *node.states)
    output << state << (&state == &node.states->back() ? " };\n}\n" : ", ");
}

}  // namespace

Warnings write_bif(Output& output, const NetworkFile& file) {
  const Portable portable(file, bif);
  const Network& network = portable.network();
  portable.write_notes(output, "// ", "\n");
  output << "network " << portable.name() << " {\n}\n";
  for (const Node& node : network.nodes) write_variable(output, node);
  const auto labels = [&](std::string& text, const Node& node, std::span<const State> states) {
    text += states.empty() ? "  table " : "  (";
    for (std::size_t i = 0; i < states.size(); ++i) {
      text.append((*network[node.parents[i]].states)[index(states[i])])
          .append(i + 1 < states.size() ? ", " : ") ");
    }
  };
  TableWriter tables(network, labels, ", ", fixed(";\n"));
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    const Node& node = network.nodes[i];
    output << "probability ( " << node.name;
    for (const Vertex parent : node.parents)
      output << (parent == node.parents.front() ? " | " : ", ") << network[parent].name;
    output << " ) {\n";
    tables.write(output, Vertex{i});
    output << "}\n";
  }
  return portable.notices();
}

}  // namespace bayesat::writing
