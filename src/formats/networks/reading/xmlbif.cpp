// XMLBIF 0.3, and the tags that earlier versions have in place of OUTCOME and DEFINITION.
#include <fmt/core.h>

#include "bayesat/formats/networks/reading/readers.hpp"
#include "bayesat/formats/networks/reading/xml.hpp"

namespace bayesat::reading {
namespace {

using Words = std::vector<std::string_view>;

void read_variable(Element variable, XmlDocument& document, Builder& builder, Words& states) {
  const std::string_view name = document.text(document.only_child(variable, "NAME"));
  const std::string_view type = attribute(variable, "TYPE");
  if (!type.empty() && !equal_ignoring_case(type, "nature") && !equal_ignoring_case(type, "chance") &&
      !equal_ignoring_case(type, "discrete")) {
    document.refuse(variable, fmt::format("variable {} has the type {}; only chance variables are supported",
                                          in_quotes(name), in_quotes(type)));
  }
  states.clear();
  for (const Element child : variable) {
    if (has_tag(child, "OUTCOME") || has_tag(child, "VALUE")) states.push_back(document.text(child));
  }
  const char* const place = document.place(variable);
  builder.declare(place, name, builder.states(place, name, states));
}

void read_definition(Element definition, XmlDocument& document, Builder& builder, Words& family) {
  family.assign(1, document.text(document.only_child(definition, "FOR")));
  for (const Element child : definition) {
    if (has_tag(child, "GIVEN")) family.push_back(document.text(child));
  }
  builder.open(document.place(definition), family);
  const Element table = document.only_child(definition, "TABLE", true);
  if (!table) builder.refuse(document.place(definition), "<TABLE> is missing");
  document.read_table(table);
}

}  // namespace

NetworkFile read_xmlbif(const Input& input, const Budget& budget) {
  Builder builder(input, budget);
  XmlDocument document(input, builder);
  const Element root = document.root();
  if (!has_tag(root, "BIF")) {
    document.refuse(root, fmt::format("the root element is {}, but XMLBIF has 'BIF' and XDSL has 'smile'",
                                      in_quotes(root.name())));
  }
  const Element network = document.only_child(root, "NETWORK");
  Words words;
  for (const Element child : network) {
    if (has_tag(child, "VARIABLE")) read_variable(child, document, builder, words);
    if (has_tag(child, "NAME")) builder.name_network(document.text(child));
  }
  for (const Element child : network) {
    if (has_tag(child, "DEFINITION") || has_tag(child, "PROBABILITY"))
      read_definition(child, document, builder, words);
  }
  return builder.finish();
}

}  // namespace bayesat::reading
