#include "bayesat/formats/networks/reading/xml.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace bayesat::reading {
namespace {

/// Comments cut an element's text into pieces, the first of which is held in the element itself.
template <class Visit>
void for_each_piece(Element element, Visit visit) {
  visit(element.value());
  for (const Element child : element) {
    if (child.type() == pugi::node_pcdata || child.type() == pugi::node_cdata) visit(child.value());
  }
}

}  // namespace

bool has_tag(Element element, std::string_view tag) {
  return element.type() == pugi::node_element && equal_ignoring_case(element.name(), tag);
}

std::string_view attribute(Element element, std::string_view name) {
  for (const pugi::xml_attribute candidate : element.attributes()) {
    if (equal_ignoring_case(candidate.name(), name)) return trimmed(candidate.value());
  }
  return {};
}

XmlDocument::XmlDocument(const Input& input, Builder& builder) : input_(input), builder_(builder) {
  constexpr std::size_t bytes_a_tag = 48;
  const std::string& text = input.text;
  builder.allowance().claim(text.size() +
                            bytes_a_tag * static_cast<std::size_t>(std::ranges::count(text, '<')));
  const pugi::xml_parse_result result = document_.load_buffer(
      text.data(), text.size(), pugi::parse_default | pugi::parse_comments | pugi::parse_embed_pcdata);
  if (result.status == pugi::status_out_of_memory) throw Stopped(StopReason::memory_limit);
  if (!result) {
    const std::size_t offset = std::min(static_cast<std::size_t>(result.offset), text.size());
    const bool at_end = trimmed(std::string_view(text).substr(offset)).size() <= 1;
    input.refuse(text.data() + offset,
                 fmt::format("the XML is {} ({})", at_end ? "truncated or malformed" : "malformed",
                             result.description()));
  }
  for (const Element node : document_) {
    if (node.type() == pugi::node_comment) builder.add_comment(place(node), node.value());
    if (node.type() == pugi::node_element && node != root())
      refuse(node, "a second root element; a file holds one network");
  }
}

const char* XmlDocument::place(Element element) const {
  return input_.text.data() + std::clamp<std::ptrdiff_t>(element.offset_debug(), 0, std::ssize(input_.text));
}

void XmlDocument::refuse(Element element, const std::string& cause) const {
  input_.refuse(place(element), cause);
}

Element XmlDocument::only_child(Element parent, std::string_view tag, bool optional) const {
  Element found;
  for (const Element child : parent) {
    if (!has_tag(child, tag)) continue;
    if (found) refuse(child, fmt::format("<{}> has a second <{}>", parent.name(), tag));
    found = child;
  }
  if (!found && !optional) refuse(parent, fmt::format("<{}> has no <{}>", parent.name(), tag));
  return found;
}

std::string_view XmlDocument::text(Element element) {
  if (!element.first_child()) return trimmed(element.value());
  std::string& joined = joined_.emplace_back();
  for_each_piece(element, [&](const char* piece) { joined += piece; });
  return trimmed(joined);
}

void XmlDocument::read_numbers(Element element) {
  Entries& entries = builder_.entries();
  const auto ends_word = [](char letter) { return is_space(letter) || letter == '\0'; };
  for_each_piece(element, [&](const char* at) {
    for (;; builder_.allowance().spend(4)) {
      while (is_space(*at)) ++at;
      if (*at == '\0') return;
      if (entries.add_ordinary(at, ends_word)) continue;
      const char* const start = at;
      while (!ends_word(*at)) ++at;
      try {
        entries.add({start, at});
      } catch (const InputError& error) {
        builder_.refuse(place(element), error.what());
      }
    }
  });
}

void XmlDocument::read_table(Element element) {
  const bool in_one_piece = !element.first_child();
  if (in_one_piece && builder_.reuse(element.value())) return;
  read_numbers(element);
  builder_.define_flat(place(element), Order::child_fastest);
  if (in_one_piece) builder_.remember();
}

}  // namespace bayesat::reading
