// XMLBIF 0.3, the one format that spells nearly any name.
#include <algorithm>

#include "bayesat/formats/files/text.hpp"
#include "bayesat/formats/networks/writing/portable.hpp"
#include "bayesat/formats/networks/writing/rows.hpp"
#include "bayesat/formats/networks/writing/writers.hpp"

namespace bayesat::writing {
namespace {

/// XML has no control characters, U+FFFE or U+FFFF, and readers trim and condense white space.
bool spells(std::string_view name) {
  return !name.empty() && trimmed(name) == name && name.find("  ") == name.npos &&
         std::ranges::none_of(name, [](unsigned char byte) { return byte < ' '; }) &&
         name.find("\xEF\xBF\xBE") == name.npos && name.find("\xEF\xBF\xBF") == name.npos;
}

constexpr Dialect xmlbif{FileKind::xmlbif, spells, spells};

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

}  // namespace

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

}  // namespace bayesat::writing
