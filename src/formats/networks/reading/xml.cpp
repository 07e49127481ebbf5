// Reads XMLBIF and XDSL. pugixml enters the project here and nowhere else. It skips a DOCTYPE, and neither
// expands its entities nor loads any.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>
#include <pugixml.hpp>

#include "bayesat/formats/networks/reading/builder.hpp"

namespace bayesat::reading {
namespace {

using Element = pugi::xml_node;

/// Comments cut an element's text into pieces, the first of which is held in the element itself.
template <class Visit>
void for_each_piece(Element element, Visit visit) {
  visit(element.value());
  for (const Element child : element) {
    if (child.type() == pugi::node_pcdata || child.type() == pugi::node_cdata) visit(child.value());
  }
}

/// Whether it is an element with this tag, in any case.
bool has_tag(Element element, std::string_view tag) {
  return element.type() == pugi::node_element && equal_ignoring_case(element.name(), tag);
}

/// Empty if it is absent. The name's case is ignored.
std::string_view attribute(Element element, std::string_view name) {
  for (const pugi::xml_attribute candidate : element.attributes()) {
    if (equal_ignoring_case(candidate.name(), name)) return trimmed(candidate.value());
  }
  return {};
}

class XmlDocument {
 public:
  /// Hands the comments outside the root element to the builder.
  XmlDocument(const Input& input, Builder& builder) : input_(input), builder_(builder) {
    constexpr std::size_t bytes_a_tag = 48;
    const std::string& text = input.text;
    builder.allowance().reserve(text.size() +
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

  Element root() const { return document_.document_element(); }

  const char* place(Element element) const {
    return input_.text.data() +
           std::clamp<std::ptrdiff_t>(element.offset_debug(), 0, std::ssize(input_.text));
  }

  [[noreturn]] void refuse(Element element, const std::string& cause) const {
    input_.refuse(place(element), cause);
  }

  /// The one child with this tag. Refuses a second, and unless it is `optional`, none.
  Element only_child(Element parent, std::string_view tag, bool optional = false) const {
    Element found;
    for (const Element child : parent) {
      if (!has_tag(child, tag)) continue;
      if (found) refuse(child, fmt::format("<{}> has a second <{}>", parent.name(), tag));
      found = child;
    }
    if (!found && !optional) refuse(parent, fmt::format("<{}> has no <{}>", parent.name(), tag));
    return found;
  }

  /// An element's text, without its comments and trimmed.
  std::string_view text(Element element) {
    if (!element.first_child()) return trimmed(element.value());
    std::string& joined = joined_.emplace_back();
    for_each_piece(element, [&](const char* piece) { joined += piece; });
    return trimmed(joined);
  }

  /// Adds an element's numbers to the builder's entries.
  void read_numbers(Element element) {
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

  /// Gives the open family an element's numbers as its table, the child fastest.
  void read_table(Element element) {
    const bool in_one_piece = !element.first_child();
    if (in_one_piece && builder_.reuse(element.value())) return;
    read_numbers(element);
    builder_.define_flat(place(element), Order::child_fastest);
    if (in_one_piece) builder_.remember();
  }

 private:
  const Input& input_;
  Builder& builder_;
  pugi::xml_document document_;
  std::deque<std::string> joined_;
};

// XMLBIF. Version 0.3 has OUTCOME and DEFINITION, whose table has the child fastest. Version 0.2 has VALUE
// and PROBABILITY, whose table has the child slowest, as in BIF.

using Words = std::vector<std::string_view>;

void read_variable(Element variable, XmlDocument& document, Builder& builder, Words& states) {
  const std::string_view name = document.text(document.only_child(variable, "NAME"));
  const Element type_element = document.only_child(variable, "TYPE", true);
  const std::string_view type = type_element ? document.text(type_element) : attribute(variable, "TYPE");
  if (!type.empty() && !is_any_of(type, {"nature", "chance", "discrete"})) {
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

// GeNIe XDSL: tables, deterministic nodes and noisy-MAX nodes, none of which is expanded.
//
// The format has the last parent fastest. pyAgrum writes the first parent fastest, which no sum of a row can
// reveal, but it signs its files. Reversing the parents of such a table restores the format's order.

/// Every version that writes XDSL, from 1.6.0 to this one, is known to have the first parent fastest.
constexpr std::array<std::uint64_t, 3> last_known_agrum{3, 3, 1};

/// The version of aGrUM that wrote the file, if it did. GeNIe replaces both signatures when it saves.
std::optional<std::string_view> agrum_version(Element root) {
  std::string_view app = attribute(root.child("extensions").child("genie"), "app");
  if (!app.empty()) return take_word(app) == "aGrUM" ? std::optional(take_word(app)) : std::nullopt;
  constexpr std::string_view signature = "This network was created by pyAgrum";
  for (const Element node : root.parent()) {
    std::string_view comment = trimmed(node.value());
    if (node.type() != pugi::node_comment || !comment.starts_with(signature)) continue;
    comment.remove_prefix(signature.size());
    return take_word(comment);
  }
  return std::nullopt;
}

bool is_known_agrum(std::string_view version) {
  std::array<std::uint64_t, 3> parts{};
  for (std::uint64_t& part : parts) {
    const std::size_t dot = std::min(version.find('.'), version.size());
    part = parse_count(version.substr(0, dot)).value_or(UINT64_MAX);
    version.remove_prefix(std::min(dot + 1, version.size()));
  }
  return parts <= last_known_agrum;
}

class XdslReader {
 public:
  XdslReader(const Input& input, const Budget& budget)
      : builder_(input, budget), document_(input, builder_) {}

  NetworkFile read() {
    const Element root = document_.root();
    if (const Element dynamic = document_.only_child(root, "dynamic", true)) refuse_temporal(dynamic);
    builder_.name_network(attribute(root, "id"));
    const Element nodes = document_.only_child(root, "nodes");
    for (const Element node : nodes) {
      if (node.type() == pugi::node_element) declare(node);
    }
    for (const Element node : nodes) {
      if (node.type() == pugi::node_element) define(node);
    }
    return builder_.finish();
  }

 private:
  [[noreturn]] void refuse_temporal(Element element) const {
    document_.refuse(element, "temporal (dynamic) networks are not supported; unroll it in GeNIe first");
  }

  void declare(Element node) {
    const std::string_view id = attribute(node, "id");
    if (!has_tag(node, "cpt") && !has_tag(node, "deterministic") && !has_tag(node, "noisymax")) {
      document_.refuse(
          node, fmt::format("node {} is of the kind {}; only cpt, deterministic and noisymax are supported",
                            in_quotes(id), in_quotes(node.name())));
    }
    if (!attribute(node, "dynamic").empty()) refuse_temporal(node);
    words_.clear();
    for (const Element child : node) {
      if (has_tag(child, "state")) words_.push_back(attribute(child, "id"));
    }
    const char* const place = document_.place(node);
    builder_.declare(place, id, builder_.states(place, id, words_));
  }

  void append_words(Element element) {
    std::string_view text = document_.text(element);
    for (auto word = take_word(text); !word.empty(); word = take_word(text)) words_.push_back(word);
  }

  /// pgmpy writes ids with blanks in them. If the words after the child are not all ids, they are joined into
  /// ids,
  /// provided that there is just one way.
  void rejoin_parents() {
    constexpr std::size_t most_words = 32;
    const auto is_id = [&](std::string_view text) { return builder_.names().find(text).has_value(); };
    if (std::ranges::all_of(words_, is_id)) return;
    const auto phrase = [&](std::size_t first, std::size_t end) {
      return std::string_view(words_[first].begin(), words_[end - 1].end());
    };
    // From each word on: the number of ways, up to 2, and where the first id ends.
    std::vector<std::size_t> ways(words_.size() + 1), ends(words_.size());
    ways.back() = 1;
    for (std::size_t first = words_.size() - 1; first > 0; --first) {
      for (std::size_t end = first + 1; end <= std::min(words_.size(), first + most_words); ++end) {
        if (ways[end] == 0 || !is_id(phrase(first, end))) continue;
        ways[first] = std::min<std::size_t>(ways[first] + ways[end], 2);
        ends[first] = end;
      }
    }
    if (ways[1] != 1) return;
    std::vector<std::string_view> family{words_.front()};
    for (std::size_t first = 1; first < words_.size(); first = ends[first])
      family.push_back(phrase(first, ends[first]));
    words_ = std::move(family);
  }

  Element required(Element node, std::string_view tag) const {
    const Element child = document_.only_child(node, tag, true);
    if (!child) builder_.refuse(document_.place(node), fmt::format("<{}> is missing", tag));
    return child;
  }

  void define(Element node) {
    words_.assign(1, attribute(node, "id"));
    const Vertex vertex = builder_.names().vertex(words_.front());
    append_words(document_.only_child(node, "parents", true));
    rejoin_parents();
    if (agrum_ && has_tag(node, "cpt") && words_.size() > 2) {
      if (!is_known_agrum(*agrum_)) {
        document_.refuse(node,
                         fmt::format("the file is from aGrUM {}. Earlier versions write a table with several "
                                     "parents in the wrong order, and this one may too; save the network "
                                     "as .bifxml instead",
                                     in_quotes(*agrum_)));
      }
      std::reverse(words_.begin() + 1, words_.end());
    }
    builder_.open(document_.place(node), words_);
    if (has_tag(node, "cpt")) return document_.read_table(required(node, "probabilities"));
    if (has_tag(node, "noisymax")) return builder_.define(read_noisy_max(node));
    builder_.define(read_function(required(node, "resultingstates"), vertex));
  }

  Function read_function(Element results, Vertex vertex) {
    words_.clear();
    append_words(results);
    builder_.require_entries(document_.place(results), words_.size(), builder_.rows(), "<resultingstates>");
    Function function;
    try {
      for (const std::string_view word : words_)
        function.results.push_back(builder_.names().state(vertex, word));
    } catch (const InputError& error) {
      builder_.refuse(document_.place(results), error.what());
    }
    return function;
  }

  /// Where each of a parent's states stands among its strengths, which are words_ from `first` on.
  std::vector<std::size_t> ranks_of(const Node& parent, std::size_t first, const char* place) const {
    const std::size_t count = parent.state_count();
    std::vector<std::size_t> ranks(count, count);
    for (std::size_t rank = 0; rank < count; ++rank) {
      const std::uint64_t state = parse_count(words_[first + rank]).value_or(count);
      if (state >= count || ranks[state] != count) {
        builder_.refuse(place, fmt::format("the strengths of parent {} must list each of 0..{} once",
                                           in_quotes(parent.name), count - 1));
      }
      ranks[state] = rank;
    }
    return ranks;
  }

  NoisyMax read_noisy_max(Element node) {
    const Node& child = builder_.child();
    const std::size_t states = child.state_count();
    std::size_t rows = 0;
    for (const Vertex parent : child.parents) rows += builder_.network()[parent].state_count();
    words_.clear();
    append_words(document_.only_child(node, "strengths", true));
    builder_.require_entries(document_.place(node), words_.size(), rows, "<strengths>");
    const Element parameters = required(node, "parameters");
    const char* const place = document_.place(parameters);
    document_.read_numbers(parameters);
    builder_.require_entries(place, builder_.entries().size(), (rows + 1) * states, "<parameters>");

    const auto row_at = [&](std::size_t row) { return PlacedRow{{row * states, states}, place}; };
    NoisyMax noisy;
    std::size_t first = 0;
    for (const Vertex vertex : child.parents) {
      const Node& parent = builder_.network()[vertex];
      const std::vector<std::size_t> ranks = ranks_of(parent, first, document_.place(node));
      const auto name_of = [&](std::size_t state) {
        return fmt::format("the row for {}={}", parent.name, (*parent.states)[state]);
      };
      noisy.causes.push_back(builder_.table(
          ranks.size(), [&](std::size_t state) { return row_at(first + ranks[state]); }, name_of));
      const auto weakest = static_cast<std::size_t>(std::ranges::max_element(ranks) - ranks.begin());
      if (noisy.causes.back().probability(weakest, child.state_count() - 1) != 1) {
        builder_.refuse(
            place, name_of(weakest) + " comes last among that parent's strengths, so it must be 0 ... 0 1");
      }
      first += ranks.size();
    }
    noisy.leak =
        builder_.table(1, [&](std::size_t) { return row_at(rows); }, [](std::size_t) { return "the leak"; });
    return noisy;
  }

  Builder builder_;
  XmlDocument document_;
  std::optional<std::string_view> agrum_ = agrum_version(document_.root());
  std::vector<std::string_view> words_;
};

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

NetworkFile read_xdsl(const Input& input, const Budget& budget) {
  return XdslReader(input, budget).read();
}

}  // namespace bayesat::reading
