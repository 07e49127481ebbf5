// GeNIe XDSL: tables, deterministic nodes and noisy-MAX nodes, none of which is expanded.
//
// The format has the last parent fastest. pyAgrum writes the first parent fastest, which no sum of a row can
// reveal, but it signs its files. Reversing the parents of such a table restores the format's order.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "bayesat/formats/networks/reading/readers.hpp"
#include "bayesat/formats/networks/reading/xml.hpp"

namespace bayesat::reading {
namespace {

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

  Element required(Element node, std::string_view tag) const {
    const Element child = document_.only_child(node, tag, true);
    if (!child) builder_.refuse(document_.place(node), fmt::format("<{}> is missing", tag));
    return child;
  }

  void define(Element node) {
    words_.assign(1, attribute(node, "id"));
    const Vertex vertex = builder_.names().vertex(words_.front());
    append_words(document_.only_child(node, "parents", true));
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

NetworkFile read_xdsl(const Input& input, const Budget& budget) {
  return XdslReader(input, budget).read();
}

}  // namespace bayesat::reading
