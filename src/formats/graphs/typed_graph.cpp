#include "bayesat/formats/typed_graph.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "bayesat/formats/file_kind.hpp"
#include "bayesat/formats/files/text.hpp"
#include "bayesat/formats/graphs/graph_tokens.hpp"
#include "bayesat/network/names.hpp"

namespace bayesat {
namespace {

using Kind = GraphTokens::Kind;

/// Moves past `KEYWORD` or `KEYWORD NAME`, if a brace follows, and returns the name.
std::optional<std::string_view> skip_opening(GraphTokens& tokens, std::string_view keyword) {
  if (!tokens.at_keyword(keyword)) return std::nullopt;
  GraphTokens ahead = tokens;
  ahead.advance();
  const std::string_view name = ahead.kind() == Kind::name ? ahead.text() : "";
  if (ahead.kind() == Kind::name) ahead.advance();
  ahead.skip_line_breaks();
  if (ahead.kind() != Kind::open) return std::nullopt;
  tokens = ahead;
  return name;
}

/// Moves past the words before the brace that holds a whole graph, and returns its type, such as "dag".
std::string_view skip_header(GraphTokens& tokens) {
  tokens.skip_line_breaks();
  GraphTokens ahead = tokens;
  if (ahead.at_keyword("strict")) ahead.advance();
  for (const std::string_view type : {"dag", "digraph", "graph", "pdag", "mag", "pag"}) {
    if (!skip_opening(ahead, type)) continue;
    tokens = ahead;
    return type;
  }
  return {};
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

void sort_distinct(Vertices& vertices) {
  std::ranges::sort(vertices);
  vertices.erase(std::unique(vertices.begin(), vertices.end()), vertices.end());
}

class GraphReader {
 public:
  GraphReader(const Input& input, const Budget& budget) : input_(input), budget_(budget), tokens_(input) {}

  TypedGraph read() {
    type_ = skip_header(tokens_);
    if (wrapped() && type_ != "dag" && type_ != "digraph") {
      tokens_.refuse(
          fmt::format("the edges of a '{}' do not mean what a directed acyclic graph's do; bayesat "
                      "reads 'dag' and 'digraph'",
                      type_));
    }
    EdgeStyle defaults;
    Vertices all;
    wrapped() ? read_braces(defaults, all) : read_statements(defaults, all);
    while (tokens_.kind() == Kind::end_of_statement) tokens_.advance();
    if (tokens_.kind() != Kind::end) refuse_token("the end");
    if (named_.size() == 0) tokens_.refuse("the graph has no vertices");
    return finish();
  }

 private:
  using Attributes = std::vector<GraphAttribute>;

  /// Within dagitty's or DOT's wrapping, a line break is only a blank, and a blank can end a statement.
  bool wrapped() const { return !type_.empty(); }
  bool at(Kind kind) const { return tokens_.kind() == kind; }

  [[noreturn]] void refuse_token(std::string_view expected) const {
    tokens_.refuse(fmt::format("expected {}, but found {}", expected,
                               at(Kind::end) ? "the end" : in_quotes(tokens_.text())));
  }

  Attributes read_attributes() {
    Attributes attributes;
    for (;; tokens_.advance()) {
      if (wrapped()) tokens_.skip_line_breaks();
      if (!at(Kind::open_list)) return attributes;
      const GraphTokens opening = tokens_;
      for (bool is_value = false; tokens_.advance(), !at(Kind::close_list); pacer_.spend(20)) {
        if (at(Kind::end)) opening.refuse("a '[' is not closed");
        if (at(Kind::equals)) is_value = !attributes.empty();
        if (!at(Kind::name)) continue;
        if (std::exchange(is_value, false)) {
          attributes.back().value = tokens_.text();
        } else {
          attributes.push_back({tokens_.text(), {}});
        }
      }
    }
  }

  /// Such as `rankdir=LR`, or `edge [dir=back]`. To dagitty, `edge` is a name like any other.
  bool read_setting(EdgeStyle& defaults) {
    if (!wrapped()) return false;
    GraphTokens ahead = tokens_;
    ahead.advance();
    if (ahead.kind() == Kind::equals) {
      ahead.advance();
      ahead.skip_line_breaks();
      ahead.advance();
      tokens_ = ahead;
      return true;
    }
    const bool for_edges = type_ == "digraph" && tokens_.at_keyword("edge");
    if (ahead.at_arrow() || !(for_edges || tokens_.at_keyword("node") || tokens_.at_keyword("graph")))
      return false;
    tokens_ = ahead;
    EdgeStyle unused;
    for (const GraphAttribute& attribute : read_attributes())
      (for_edges ? defaults : unused).apply(attribute, input_);
    return true;
  }

  Vertex add_vertex(std::string name) {
    const Vertex vertex = named_.add({std::move(name), boolean_states()});
    names_.add(vertex);
    return vertex;
  }

  Vertex read_vertex() {
    std::string name = tokens_.name();
    if (!at(Kind::name) || name.empty()) refuse_token("a vertex");
    if (wrapped() && tokens_.at_keyword("subgraph"))
      tokens_.refuse("a subgraph cannot be the end of an arrow; write its vertices as {B, C}");
    std::optional<Vertex> vertex = names_.find(name);
    if (!vertex) {
      if (!is_utf8(name)) tokens_.refuse("the name " + not_utf8(name));
      vertex = add_vertex(std::move(name));
    }
    tokens_.advance();
    pacer_.spend(30);
    return *vertex;
  }

  void read_braces(EdgeStyle& defaults, Vertices& named) {
    if (++depth_ > max_graph_depth)
      tokens_.refuse(fmt::format("braces are nested more than {} deep", max_graph_depth));
    tokens_.advance();
    read_statements(defaults, named);
    if (!at(Kind::close)) refuse_token("a vertex or '}'");
    tokens_.advance();
    --depth_;
  }

  /// A vertex, or all that are named within braces. Edge defaults that are set there end with the braces.
  Vertices read_group(EdgeStyle defaults) {
    if (!at(Kind::open)) return {read_vertex()};
    Vertices group;
    read_braces(defaults, group);
    sort_distinct(group);
    return group;
  }

  /// `named` gains each vertex that the statements name.
  void read_statements(EdgeStyle& defaults, Vertices& named) {
    while (!at(Kind::end) && !at(Kind::close)) {
      if (at(Kind::end_of_statement) || (at(Kind::comma) && depth_ > 0)) {
        tokens_.advance();
      } else if (const auto name = wrapped() ? skip_opening(tokens_, "subgraph") : std::nullopt) {
        // A subgraph that is opened again still has its defaults.
        EdgeStyle own = defaults;
        read_braces(name->empty() ? own : subgraphs_.try_emplace(*name, own).first->second, named);
      } else if (!read_setting(defaults)) {
        read_chains(defaults, named);
      }
    }
  }

  /// Chains with commas between them. In `A -> B, C` it is unclear whether A points to C.
  void read_chains(const EdgeStyle& defaults, Vertices& named) {
    const bool linked = read_chain(defaults, named);
    while (at(Kind::comma)) {
      tokens_.advance();
      if (at(Kind::end_of_statement) || at(Kind::end) || at(Kind::close)) break;
      if (read_chain(defaults, named) != linked) {
        tokens_.refuse(
            "a comma here is ambiguous: write {B, C} for several ends of an arrow, or ';' before a "
            "lone vertex");
      }
    }
    if (depth_ > 0 || at(Kind::end_of_statement) || at(Kind::end)) return;
    if (!at(Kind::name)) refuse_token("an arrow or ';'");
    tokens_.refuse(fmt::format("expected an arrow or ';' before {}; put a name with blanks in double quotes",
                               in_quotes(tokens_.text())));
  }

  /// Returns whether it had an arrow. Attributes at the end of a chain are for all its edges.
  bool read_chain(const EdgeStyle& defaults, Vertices& named) {
    std::vector<Vertices> groups;
    std::vector<Kind> arrows;
    EdgeStyle style = defaults;
    const char* const place = place_of(tokens_.text());
    for (;; tokens_.skip_line_breaks()) {
      const Vertices& group = groups.emplace_back(read_group(defaults));
      if (depth_ > (wrapped() ? 1U : 0U)) named.insert(named.end(), group.begin(), group.end());
      for (const GraphAttribute& attribute : read_attributes()) {
        if (!arrows.empty() && !tokens_.at_arrow()) {
          style.apply(attribute, input_);
        } else if (const auto role = role_of(attribute, input_)) {
          Vertices& list = *role == VertexRole::latent     ? result_.latent
                           : *role == VertexRole::selected ? result_.selected
                                                           : result_.adjusted;
          list.insert(list.end(), group.begin(), group.end());
        }
      }
      if (!tokens_.at_arrow()) break;
      arrows.push_back(tokens_.kind());
      tokens_.advance();
    }
    for (std::size_t i = 0; i < arrows.size() && !style.invisible; ++i)
      link(groups[i], drawn(arrows[i], style, place), groups[i + 1]);
    return !arrows.empty();
  }

  Kind drawn(Kind typed, const EdgeStyle& style, const char* place) const {
    const auto shows = [&](bool asked, std::string_view shape) {
      if (asked && shape == "odot")
        input_.refuse(place,
                      "an edge that ends in a circle ('odot') leaves its direction open; draw an arrow");
      return asked && shape != "none";
    };
    const bool head = shows(style.at_head, style.head_shape), tail = shows(style.at_tail, style.tail_shape);
    if (!head && !tail) {
      input_.refuse(place,
                    "with its 'dir' or 'arrowhead', this edge is drawn without an arrow; an edge needs "
                    "a direction");
    }
    if (typed == Kind::both_ways || (head && tail)) return Kind::both_ways;
    return head == (typed == Kind::forward) ? Kind::forward : Kind::backward;
  }

  void link(const Vertices& lefts, Kind arrow, const Vertices& rights) {
    constexpr std::size_t edges_a_cause = 20;  // What its vertex and its name take, too.
    const std::size_t added = lefts.size() * rights.size() * (arrow == Kind::both_ways ? edges_a_cause : 1);
    const std::size_t edges = edges_.size() + edges_a_cause * confounded_.size() + added;
    if (edges > max_typed_edges)
      tokens_.refuse(fmt::format("a typed graph may have {} edges", max_typed_edges));
    if (edges > most_edges_) throw Stopped(StopReason::memory_limit);
    for (const Vertex left : lefts) {
      for (const Vertex right : rights) {
        if (arrow != Kind::both_ways) {
          edges_.push_back(arrow == Kind::forward ? Edge{left, right} : Edge{right, left});
        } else if (left != right) {
          confounded_.insert({std::min(left, right), std::max(left, right)});
        }
      }
      pacer_.spend(rights.size());
    }
  }

  TypedGraph finish() {
    for (const auto [a, b] : confounded_) {
      std::string name = fmt::format("U_{}_{}", named_[a].name, named_[b].name);
      while (names_.find(name)) name += '\'';
      const Vertex cause = add_vertex(std::move(name));
      edges_.insert(edges_.end(), {{cause, a}, {cause, b}});
      result_.common_causes.push_back(cause);
      result_.latent.push_back(cause);
    }
    for (Vertices* list : {&result_.latent, &result_.selected, &result_.adjusted}) sort_distinct(*list);
    std::vector<std::string> names;
    names.reserve(named_.size());
    for (Node& node : named_.nodes) names.push_back(std::move(node.name));
    result_.graph = Dag(std::move(names), edges_);
    check_acyclic(result_.graph);
    return std::move(result_);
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
  std::string_view type_;
  std::size_t depth_ = 0;
  std::map<std::string_view, EdgeStyle> subgraphs_;
  Network named_;  ///< Names alone, for the index.
  Names names_{named_};
  std::vector<Edge> edges_;
  std::set<Edge> confounded_;
  TypedGraph result_;
};

bool opens_like_a_graph(const Input& input) {
  GraphTokens tokens(input);
  if (!skip_header(tokens).empty() || tokens.kind() == Kind::open) return true;
  tokens.advance();
  return tokens.at_arrow() || tokens.kind() == Kind::comma || tokens.kind() == Kind::open_list ||
         tokens.text() == ";";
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
      std::initializer_list<std::string_view>{"->", "<-", "→", "←", "↔"},
      [&](std::string_view arrow) { return text.find(arrow) != std::string_view::npos; });
}

bool is_typed_graph(const Input& input) {
  if (input.text.find("p cnf") != std::string::npos) return false;
  if (holds([&] { return opens_like_a_graph(input); })) return true;
  return !holds([&] { return is_network(kind_of(input)); }) && has_arrow(input.text) &&
         !unread_format(input.content());
}

TypedGraph read_typed_graph(const Input& input, const Budget& budget) {
  return GraphReader(input, budget).read();
}

}  // namespace bayesat
