// XMLBIF. Version 0.3 has OUTCOME and DEFINITION, whose table has the child fastest. Version 0.2 has VALUE
// and PROBABILITY, whose table has the child slowest, as in BIF.
#include <fmt/core.h>

#include "bayesat/formats/networks/reading/readers.hpp"
#include "bayesat/formats/networks/reading/xml.hpp"

namespace bayesat::reading {
namespace {

using Words = std::vector<std::string_view>;

void read_variable(Element variable, XmlDocument& document, Builder& builder, Words& states) {
  const std::string_view name = document.text(document.only_child(variable, "NAME"));
  const Element type_element = document.only_child(variable, "TYPE", true);
  const std::string_view type = type_element ? document.text(type_element) : attribute(variable, "TYPE");
  if (!type.empty() && !equal_ignoring_case(type, "nature") && !equal_ignoring_case(type, "chance") &&
      !equal_ignoring_case(type, "discrete")) {
    document.refuse(variable,
                    fmt::format("variable {} has the type {}; only discrete chance variables are supported",
                                in_quotes(name), in_quotes(type)));
  }
  states.clear();
  builder.begin_variable();
  for (const Element child : variable) {
    if (has_tag(child, "OUTCOME") || has_tag(child, "VALUE")) states.push_back(document.text(child));
    if (has_tag(child, "PROPERTY")) builder.add_property(document.place(child), document.text(child));
  }
  const char* const place = document.place(variable);
  builder.declare(place, name, builder.states(place, name, states));
}

/// For a table whose tag belongs to one version while the file declares the other: only its sums can tell.
Order only_fitting_order(const char* place, Builder& builder) {
  const std::size_t rows = builder.rows(), states = builder.child().state_count();
  builder.require_entries(place, builder.entries().size(), rows * states, "the list");
  if (!builder.fits(Order::child_slowest, Fit::rounded)) return Order::child_fastest;
  if (!builder.fits(Order::child_fastest, Fit::rounded)) return Order::child_slowest;
  const std::vector<Integer> entries = builder.entries().scaled({0, rows * states}).numerators;
  for (std::size_t i = 0; i < entries.size(); ++i) {
    if (entries[i] == entries[i % states * rows + i / states]) continue;
    builder.refuse(place,
                   "the order of the entries is unclear: <PROBABILITY> belongs to XMLBIF 0.2 and "
                   "<DEFINITION> to 0.3, but the file declares the other version");
  }
  return Order::child_fastest;
}

void read_definition(Element definition, XmlDocument& document, Builder& builder, Words& family) {
  family.assign(1, document.text(document.only_child(definition, "FOR")));
  for (const Element child : definition) {
    if (has_tag(child, "GIVEN")) family.push_back(document.text(child));
    if (has_tag(child, "ENTRY") || has_tag(child, "DEFAULT"))
      document.refuse(child,
                      fmt::format("<{}> is not supported; give all rows in one <TABLE>", child.name()));
  }
  builder.open(document.place(definition), family);
  const Element table = document.only_child(definition, "TABLE", true);
  if (!table) builder.refuse(document.place(definition), "<TABLE> is missing");
  const bool is_old = has_tag(definition, "PROBABILITY");
  const std::string_view version = attribute(document.root(), "VERSION");
  const bool version_agrees = version != (is_old ? "0.3" : "0.2");
  if (!is_old && version_agrees) return document.read_table(table);
  const char* const place = document.place(table);
  document.read_numbers(table);
  builder.define_flat(place, version_agrees ? Order::child_slowest : only_fitting_order(place, builder));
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
    if (has_tag(child, "PROPERTY")) builder.add_property(document.place(child), document.text(child));
  }
  for (const Element child : network) {
    if (has_tag(child, "DEFINITION") || has_tag(child, "PROBABILITY"))
      read_definition(child, document, builder, words);
  }
  return builder.finish();
}

}  // namespace bayesat::reading
