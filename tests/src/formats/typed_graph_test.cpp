#include "bayesat/formats/typed_graph.hpp"

#include <set>

#include "bayesat/support/catch.hpp"

namespace bayesat {
namespace {

using Edges = std::set<std::string>;

Edges edges_of(const std::string& text) {
  const Dag graph = read_typed_graph({"g", text}).graph;
  Edges edges;
  for (const Edge& edge : graph.edges()) edges.insert(graph.name(edge.from) + ">" + graph.name(edge.to));
  return edges;
}

TEST_CASE("a typed graph is read however it is laid out") {
  for (const char* text :
       {"A -> B <- C; B -> D", "A->B,C->B,B->D", "{A, C} -> B -> D", "{A C}->B\nD<-B;", "A → B ← C\rB --> D",
        "\xEF\xBB\xBF# valves\r\nA -> B  // one\r\n\r\nC ->\r\n  B -> D\r\nA -> B",
        "\"A\" -> B <- C; B -> D; E",
        "dag {\nbb=\"0,0,1,1\"\nA [exposure,pos=\"0.1,]\"]\nA -> B C -> B\nB -> D\n}\n",
        "digraph g\n{ rankdir=LR; node [shape=box]; A -> B [color=red]; C -> B; B -> D }"}) {
    CAPTURE(text);
    CHECK(is_typed_graph({"g", text}));
    CHECK(edges_of(text) == Edges{"A>B", "C>B", "B>D"});
  }
  CHECK(edges_of("x-ray<-Größe->\"wet; grass\"") == Edges{"Größe>x-ray", "Größe>wet; grass"});
}

TEST_CASE("a typed graph is told from other files, whatever its first vertex is called") {
  for (const char* text : {"cloudy -> rain", "1 -> 2", "network -> b", "p; q", "c\na -> b", "node <- x"})
    CHECK(is_typed_graph({"g", text}));
  for (const char* text : {"c a -> b\np cnf 1 1\n1 0", "// a -> b\nnetwork x {}", "net\n{ }\n% a -> b",
                           "<!-- x --><BIF/>", "1 -2 0", ""})
    CHECK_FALSE(is_typed_graph({"g", text}));
}

TEST_CASE("a faulty typed graph is refused with its line and cause") {
  CHECK_THROWS_WITH(edges_of("S -> A -> B -> C -> A; C -> T"), Mentions("cycle: A -> B -> C -> A"));
  CHECK_THROWS_WITH(edges_of("A -> A"), Mentions("cycle: A -> A"));
  CHECK_THROWS_WITH(edges_of("A -> B\nB -- C"), Mentions("g:2: '--' is no arrow"));
  CHECK_THROWS_WITH(edges_of("dag { A @-> B }"), Mentions("no arrow"));
  CHECK_THROWS_WITH(edges_of("A -> B, C"), Mentions("ambiguous"));
  CHECK_THROWS_WITH(edges_of("Rain -> Wet grass"), Mentions("double quotes"));
  CHECK_THROWS_WITH(edges_of("A ->"), Mentions("expected a vertex"));
  CHECK_THROWS_WITH(edges_of("dag { A -> {B"), Mentions("found the end"));
  CHECK_THROWS_WITH(edges_of("A -> \"B"), Mentions("quote"));
  CHECK_THROWS_WITH(edges_of("A -> Gr\xF6\xDF"), Mentions("UTF-8"));
  CHECK_THROWS_WITH(edges_of("# nothing"), Mentions("no vertices"));
}

TEST_CASE("DOT is read as Graphviz reads it") {
  CHECK(edges_of(R"(digraph { "5\" disk" -> "a\\" [label="say \"]\""]; "a\\" -> "node" })") ==
        Edges{R"(5" disk>a\\)", R"(a\\>node)"});
  CHECK(edges_of("digraph { \"lo\\\r\nng\" -> b [label=\"two\nlines\"]; b [label=<<i>\"]</i>>] }") ==
        Edges{"long>b"});
  const std::string nested =
      "/* by\nhand */ strict DiGraph { Node [shape=box]; subgraph cluster_0 { label=x; a -> b } {rank=same; "
      "b c} }";
  CHECK(is_typed_graph({"g", nested}));
  CHECK(read_typed_graph({"g", nested}).graph.names() == std::vector<std::string>{"a", "b", "c"});
  CHECK(edges_of(nested) == Edges{"a>b"});
  CHECK_THROWS_WITH(edges_of("digraph { a -> subgraph { b c } }"), Mentions("subgraph cannot be the end"));
  CHECK_THROWS_WITH(edges_of("a -> b /* c"), Mentions("comment is not closed"));
}

TEST_CASE("an edge means what Graphviz draws") {
  const auto dot = [](const std::string& body) { return edges_of("digraph { " + body + " }"); };
  CHECK(dot("a -> b -> c\n [color=red][dir=\"back\"]") == Edges{"b>a", "c>b"});
  CHECK(dot("a -> b; subgraph s { edge [dir=back] b -> c } c -> d; subgraph s { d -> e }") ==
        Edges{"a>b", "c>b", "c>d", "e>d"});
  CHECK(dot("edge [dir=back]; { a -> b } b -> c [dir=forward]") == Edges{"b>a", "b>c"});
  CHECK(dot("a -> b [dir=both]") == Edges{"U_a_b>a", "U_a_b>b"});
  CHECK(dot("a -> b [dir=both arrowhead=none]") == Edges{"b>a"});
  CHECK(dot("a -> b [label=\"dir=back\" /* dir=back ] */]; b -> c [style=invis]") == Edges{"a>b"});
  CHECK_THROWS_WITH(dot("a -> b [dir=none]"), Mentions("without an arrow"));
  CHECK_THROWS_WITH(dot("a -> b [arrowhead=odot]"), Mentions("circle"));
}

TEST_CASE("dagitty's quotes and roles are read") {
  CHECK(edges_of("dag { a' -> 'Bob's dog' 'Bob's dog' -> {b -> c} }") ==
        Edges{"a'>Bob's dog", "Bob's dog>b", "Bob's dog>c", "b>c"});
  const TypedGraph read = read_typed_graph(
      {"g", "dag { A [u,pos=\"1,-2\"] B [selected] C [exposure;adjusted] D [observed=no] B <-> C C <-> B }"});
  CHECK(read.latent == Vertices{Vertex{0}, Vertex{3}, Vertex{4}});
  CHECK(read.selected == Vertices{Vertex{1}});
  CHECK(read.adjusted == Vertices{Vertex{2}});
  CHECK(read.common_causes == Vertices{Vertex{4}});
  for (const auto& [text, cause] : {std::pair{"dag { A [latnet] }", "did you mean 'latent'"},
                                    {"dag { A [latent=false] }", "whatever its value"},
                                    {"A -> S [selected]", "statement of its own"},
                                    {"dag { A <-@ B }", "no arrow"},
                                    {"dag { A ⟶ B }", "no arrow"},
                                    {"dag { A -> “wet road” }", "straight"},
                                    {"dag { \"a\" + \"b\" }", "'+'"},
                                    {"mag { A -> B }", "'mag'"}}) {
    CHECK_THROWS_WITH(edges_of(text), Mentions(cause));
  }
  CHECK_THROWS_WITH(edges_of(std::string(100'000, '{')), Mentions("nested"));
}

}  // namespace
}  // namespace bayesat
