// Writes the two XML formats.
#include <algorithm>

#include "bayesat/formats/files/text.hpp"
#include "bayesat/formats/networks/writing/portable.hpp"
#include "bayesat/formats/networks/writing/rows.hpp"

namespace bayesat::writing {
namespace {

/// XML has no control characters, U+FFFE or U+FFFF, and readers trim and condense white space.
bool xmlbif_spells(std::string_view name) {
  return !name.empty() && trimmed(name) == name && name.find("  ") == name.npos &&
         std::ranges::none_of(name, [](unsigned char byte) { return byte < ' '; }) &&
         name.find("\xEF\xBF\xBE") == name.npos && name.find("\xEF\xBF\xBF") == name.npos;
}

constexpr Dialect xmlbif{FileKind::xmlbif, xmlbif_spells, xmlbif_spells};

void write_element(Output& output, std::string_view tag, std::string_view text) {
  output << "  <" << tag << '>';
  for (const char letter : text) {
    output << (letter == '<'   ? "&lt;"
               : letter == '>' ? "&gt;"
               : letter == '&' ? "&amp;"
                               : std::string_view(&letter, 1));
  }
  output << "</" << tag << ">\n";
}

/// The parent's state that has no effect, which XDSL requires and lists last.
std::optional<std::size_t> distinguished_state(const Table& cause) {
  for (std::size_t row = cause.rows(); row-- > 0;) {
    if (cause.probability(row, cause.states - 1) == 1) return row;
  }
  return std::nullopt;
}

bool spells_wide_rule(const Node& node) {
  const auto* const noisy = std::get_if<NoisyMax>(node.rule.get());
  return noisy != nullptr && std::ranges::all_of(noisy->causes, [](const Table& cause) {
           return distinguished_state(cause).has_value();
         });
}

constexpr Dialect xdsl{FileKind::xdsl, is_identifier, is_identifier, spells_wide_rule};

void write_noisy_max(Output& output, const NoisyMax& noisy) {
  std::string strengths, parameters;
  for (const Table& cause : noisy.causes) {
    const auto add = [&](std::size_t row) {
      strengths.append(strengths.empty() ? "" : " ").append(std::to_string(row));
      append_row(parameters, cause, row, " ");
      parameters += ' ';
    };
    const std::size_t distinguished = *distinguished_state(cause);
    for (std::size_t row = 0; row < cause.rows(); ++row) {
      if (row != distinguished) add(row);
    }
    add(distinguished);
  }
  append_row(parameters, noisy.leak, 0, " ");
  output << "      <strengths>" << strengths << "</strengths>\n      <parameters>" << parameters
         << "</parameters>\n";
}

void write_node(Output& output, const Network& network, Vertex vertex, TableWriter& tables) {
  const Node& node = network[vertex];
  const bool noisy = is_too_wide(network, node) && spells_wide_rule(node);
  const std::string_view kind = noisy ? "noisymax" : "cpt";
  output << "    <" << kind << " id=\"" << node.name << "\">\n";
  for (const std::string& state : *node.states) output << "      <state id=\"" << state << "\" />\n";
  for (const Vertex parent : node.parents)
    output << (parent == node.parents.front() ? "      <parents>" : " ") << network[parent].name;
  if (!node.parents.empty()) output << "</parents>\n";
  if (noisy) {
    write_noisy_max(output, std::get<NoisyMax>(*node.rule));
  } else {
    output << "      <probabilities>";
    tables.write(output, vertex);
    output << "</probabilities>\n";
  }
  output << "    </" << kind << ">\n";
}

/// GeNIe wants parents first. The network's own order is kept if it is such an order.
std::vector<Vertex> writing_order(const Network& network) {
  std::vector<Vertex> order;
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    if (std::ranges::any_of(network.nodes[i].parents, [&](Vertex parent) { return index(parent) > i; }))
      return parents_first(network);
    order.push_back(Vertex{i});
  }
  return order;
}

}  // namespace

/// XMLBIF 0.3, the one format that spells nearly any name.
Warnings write_xmlbif(Output& output, const NetworkFile& file) {
  const Portable portable(file, xmlbif);
  const Network& network = portable.network();
  output << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  portable.write_notes(output, "<!-- ", " -->\n");
  output << "<BIF VERSION=\"0.3\">\n<NETWORK>\n";
  write_element(output, "NAME", portable.name());
  for (const Node& node : network.nodes) {
    output << "<VARIABLE TYPE=\"nature\">\n";
    write_element(output, "NAME", node.name);
    for (const std::string& state : *node.states) write_element(output, "OUTCOME", state);
    output << "</VARIABLE>\n";
  }
  TableWriter tables(network, fixed("\n    "), " ", fixed(""));
  for (std::uint32_t i = 0; i < network.size(); ++i) {
    output << "<DEFINITION>\n";
    write_element(output, "FOR", network.nodes[i].name);
    for (const Vertex parent : network.nodes[i].parents) write_element(output, "GIVEN", network[parent].name);
    output << "  <TABLE>";
    tables.write(output, Vertex{i});
    output << "\n  </TABLE>\n</DEFINITION>\n";
  }
  output << "</NETWORK>\n</BIF>\n";
  return portable.notices();
}

/// GeNIe XDSL. pgmpy reads only `cpt` nodes, so `noisymax` serves only where a table is too wide.
Warnings write_xdsl(Output& output, const NetworkFile& file) {
  const Portable portable(file, xdsl);
  const Network& network = portable.network();
  output << "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  portable.write_notes(output, "<!-- ", " -->\n");
  output << "<smile version=\"1.0\" id=\"" << portable.name() << "\">\n  <nodes>\n";
  // pgmpy splits the list at each single blank, so there is none at either end.
  const auto between_rows = [](std::string& text, const Node&, std::span<const State> states) {
    if (std::ranges::any_of(states, [](State state) { return state != State{0}; })) text += ' ';
  };
  TableWriter tables(network, between_rows, " ", fixed(""));
  for (const Vertex vertex : writing_order(network)) write_node(output, network, vertex, tables);
  // pyAgrum insists on the extensions.
  output << "  </nodes>\n  <extensions>\n    <genie version=\"1.0\" app=\"bayesat\" name=\""
         << portable.name() << "\"></genie>\n  </extensions>\n</smile>\n";
  return portable.notices();
}

}  // namespace bayesat::writing
