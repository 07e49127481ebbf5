#include "bayesat/formats/typed_graph.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "bayesat/formats/file_kind.hpp"
#include "bayesat/formats/files/text.hpp"
#include "bayesat/formats/graphs/graph_tokens.hpp"
#include "bayesat/network/names.hpp"

namespace bayesat {
namespace {

using Kind = GraphTokens::Kind;

/// Moves past `KEYWORD {` or `KEYWORD NAME {`, if that is next.
bool skip_opening(GraphTokens& tokens, std::string_view keyword) {
  if (!tokens.at_keyword(keyword)) return false;
  GraphTokens ahead = tokens;
  ahead.advance();
  if (ahead.kind() == Kind::name) ahead.advance();
  ahead.skip_line_breaks();
  if (ahead.kind() != Kind::open) return false;
  tokens = ahead;
  tokens.advance();
  return true;
}

bool skip_header(GraphTokens& tokens) {
  tokens.skip_line_breaks();
  GraphTokens ahead = tokens;
  if (ahead.at_keyword("strict")) ahead.advance();
  if (!skip_opening(ahead, "dag") && !skip_opening(ahead, "digraph")) return false;
  tokens = ahead;
  return true;
}

/// The edges of a cycle, among the vertices that are not in `order`.
std::vector<Edge> cycle_of(const Dag& graph, const Vertices& order) {
  const Marks sorted(graph, order);
  const auto unsorted = [&](auto&& vertices) {
    return *std::ranges::find_if(vertices, [&](Vertex vertex) { return !sorted[vertex]; });
  };
  Marks seen(graph);
  Vertex start = unsorted(graph.vertices());
  while (seen.add(start)) start = unsorted(graph.parents(start));
  std::vector<Edge> cycle{{unsorted(graph.parents(start)), start}};
  while (cycle.back().from != start)
    cycle.push_back({unsorted(graph.parents(cycle.back().from)), cycle.back().from});
  std::ranges::reverse(cycle);
  return cycle;
}

class GraphReader {
 public:
  GraphReader(const Input& input, const Budget& budget) : input_(input), budget_(budget), tokens_(input) {}

  Dag read() {
    wrapped_ = skip_header(tokens_);
    for (std::size_t depth = 1; depth > 0 && (wrapped_ || tokens_.kind() != Kind::end);) {
      if (tokens_.kind() == Kind::end_of_statement) {
        tokens_.advance();
      } else if (wrapped_ && tokens_.kind() == Kind::close) {
        tokens_.advance();
        --depth;
      } else if (wrapped_ && skip_opening(tokens_, "subgraph")) {
        ++depth;
      } else if (!skip_setting()) {
        read_chains();
      }
    }
    while (tokens_.kind() == Kind::end_of_statement) tokens_.advance();
    if (tokens_.kind() != Kind::end) refuse_token("the end");
    if (named_.size() == 0) tokens_.refuse("the graph has no vertices");
    std::vector<std::string> names;
    names.reserve(named_.size());
    for (Node& node : named_.nodes) names.push_back(std::move(node.name));
    Dag graph(std::move(names), edges_);
    check_acyclic(graph);
    return graph;
  }

 private:
  [[noreturn]] void refuse_token(std::string_view expected) const {
    tokens_.refuse(fmt::format("expected {}, but found {}", expected,
                               tokens_.kind() == Kind::end ? "the end" : in_quotes(tokens_.text())));
  }

  /// Such as `rankdir=LR`, or `node [shape=box]`.
  bool skip_setting() {
    if (!wrapped_) return false;
    GraphTokens ahead = tokens_;
    ahead.advance();
    const bool defaults =
        tokens_.at_keyword("node") || tokens_.at_keyword("edge") || tokens_.at_keyword("graph");
    if (ahead.kind() == Kind::equals) {
      ahead.advance();
      ahead.advance();
    } else if (!defaults || ahead.at_arrow()) {
      return false;
    }
    tokens_ = ahead;
    return true;
  }

  Vertex read_vertex() {
    std::string name = tokens_.name();
    if (tokens_.kind() != Kind::name || name.empty()) refuse_token("a vertex");
    if (wrapped_ && tokens_.at_keyword("subgraph"))
      tokens_.refuse("a subgraph cannot be the end of an arrow; write its vertices as {B, C}");
    std::optional<Vertex> vertex = names_.find(name);
    if (!vertex) {
      if (!is_utf8(name)) tokens_.refuse("the name " + not_utf8(name));
      vertex = named_.add({std::move(name), boolean_states()});
      names_.add(*vertex);
    }
    tokens_.advance();
    pacer_.spend(30);
    return *vertex;
  }

  void read_group(Vertices& group) {
    group.clear();
    if (tokens_.kind() != Kind::open) return group.push_back(read_vertex());
    tokens_.advance();
    while (tokens_.kind() != Kind::close) {
      if (tokens_.kind() == Kind::comma || tokens_.kind() == Kind::end_of_statement) {
        tokens_.advance();
      } else if (tokens_.kind() != Kind::name) {
        refuse_token("a vertex or '}'");
      } else if (!skip_setting()) {
        group.push_back(read_vertex());
      }
    }
    tokens_.advance();
  }

  /// Returns whether it had an arrow.
  bool read_chain() {
    read_group(left_);
    const bool linked = tokens_.at_arrow();
    for (; tokens_.at_arrow(); left_.swap(right_)) {
      const bool forward = tokens_.kind() == Kind::forward;
      tokens_.advance();
      tokens_.skip_line_breaks();
      read_group(right_);
      const std::size_t edges = edges_.size() + left_.size() * right_.size();
      if (edges > max_typed_edges)
        tokens_.refuse(fmt::format("a typed graph may have {} edges", max_typed_edges));
      if (edges > most_edges_) throw Stopped(StopReason::memory_limit);
      for (const Vertex left : left_) {
        for (const Vertex right : right_) edges_.push_back(forward ? Edge{left, right} : Edge{right, left});
      }
    }
    return linked;
  }

  /// Chains with commas between them. In `A -> B, C` it is unclear whether A points to C.
  void read_chains() {
    const bool linked = read_chain();
    while (tokens_.kind() == Kind::comma) {
      tokens_.advance();
      if (tokens_.kind() == Kind::end_of_statement || tokens_.kind() == Kind::end) break;
      if (read_chain() != linked)
        tokens_.refuse(
            "a comma here is ambiguous: write {B, C} for several ends of an arrow, or ';' before a lone "
            "vertex");
    }
    if (wrapped_ || tokens_.kind() == Kind::end_of_statement || tokens_.kind() == Kind::end) return;
    if (tokens_.kind() != Kind::name) refuse_token("an arrow or ';'");
    tokens_.refuse(fmt::format("expected an arrow or ';' before {}; put a name with blanks in double quotes",
                               in_quotes(tokens_.text())));
  }

  void check_acyclic(const Dag& graph) const {
    const Vertices order = parents_first(graph);
    if (order.size() == graph.size()) return;
    const std::vector<Edge> cycle = cycle_of(graph, order);
    constexpr std::size_t most_shown = 12;
    std::string text = graph.name(cycle.front().from);
    for (std::size_t i = 0; i < cycle.size() && i <= most_shown; ++i)
      text += " -> " + (i < most_shown ? graph.name(cycle[i].to) : "...");
    throw InputError({input_.name}, "the graph has a cycle: " + text);
  }

  const Input& input_;
  const Budget& budget_;
  Pacer pacer_{budget_};
  std::size_t most_edges_ = budget_.memory() / (4 * sizeof(Edge));
  GraphTokens tokens_;
  bool wrapped_ = false;
  Network named_;  ///< Names alone, for the index.
  Names names_{named_};
  std::vector<Edge> edges_;
  Vertices left_, right_;
};

bool opens_like_a_graph(const Input& input) {
  GraphTokens tokens(input);
  if (skip_header(tokens) || tokens.kind() == Kind::open) return true;
  tokens.advance();
  return tokens.at_arrow() || tokens.kind() == Kind::comma || tokens.text() == ";";
}

/// A reader's refusal is a no.
template <class Test>
bool holds(Test test) {
  try {
    return test();
  } catch (const InputError&) {
    return false;
  }
}

}  // namespace

bool has_arrow(std::string_view text) {
  return std::ranges::any_of(
      std::initializer_list<std::string_view>{"->", "<-", "→", "←"},
      [&](std::string_view arrow) { return text.find(arrow) != std::string_view::npos; });
}

bool is_typed_graph(const Input& input) {
  if (input.text.find("p cnf") != std::string::npos) return false;
  if (holds([&] { return opens_like_a_graph(input); })) return true;
  return !holds([&] { return is_network(kind_of(input)); }) && has_arrow(input.text);
}

Dag read_typed_graph(const Input& input, const Budget& budget) {
  return GraphReader(input, budget).read();
}

}  // namespace bayesat
