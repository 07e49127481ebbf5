// What XMLBIF and XDSL share. pugixml skips a DOCTYPE, and neither expands its entities nor loads any.
#pragma once

#include <deque>
#include <pugixml.hpp>

#include "bayesat/formats/networks/reading/builder.hpp"

namespace bayesat::reading {

using Element = pugi::xml_node;

/// Whether it is an element with this tag, in any case.
bool has_tag(Element element, std::string_view tag);
/// Empty if it is absent. The name's case is ignored.
std::string_view attribute(Element element, std::string_view name);

class XmlDocument {
 public:
  /// Hands the comments outside the root element to the builder.
  XmlDocument(const Input& input, Builder& builder);

  Element root() const { return document_.document_element(); }
  const char* place(Element element) const;
  [[noreturn]] void refuse(Element element, const std::string& cause) const;

  /// The one child with this tag. Refuses a second, and unless it is `optional`, none.
  Element only_child(Element parent, std::string_view tag, bool optional = false) const;
  /// An element's text, without its comments and trimmed.
  std::string_view text(Element element);
  /// Adds an element's numbers to the builder's entries.
  void read_numbers(Element element);
  /// Gives the open family an element's numbers as its table, the child fastest.
  void read_table(Element element);

 private:
  const Input& input_;
  Builder& builder_;
  pugi::xml_document document_;
  std::deque<std::string> joined_;
};

}  // namespace bayesat::reading
