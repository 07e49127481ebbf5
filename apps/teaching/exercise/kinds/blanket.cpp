// A Markov blanket that has all three parts, in a graph that offers vertices which do not belong.
#include "bayesat/independence/blanket.hpp"

#include <fmt/core.h>

#include <set>

#include "bayesat/teaching/exercise/graphs.hpp"
#include "bayesat/teaching/exercise/kind.hpp"

namespace bayesat::teaching {
namespace {

Key blanket_key(const Dag& graph, Vertex vertex, const independence::Blanket& blanket) {
  const auto united = [&](std::initializer_list<Vertices> parts) {
    std::set<Vertex> all;
    for (const Vertices& part : parts) all.insert(part.begin(), part.end());
    return typed_list(graph, Vertices(all.begin(), all.end()));
  };
  const Vertices members = blanket.members();
  Vertices siblings, line = with_ancestors(graph, {&vertex, 1});
  for (const Vertex parent : blanket.parents) {
    siblings.insert(siblings.end(), graph.children(parent).begin(), graph.children(parent).end());
  }
  for (const Vertex below : with_descendants(graph, {&vertex, 1})) line.push_back(below);
  std::erase(siblings, vertex);
  std::erase(line, vertex);
  return {.form = Form::set,
          .names = graph.names(),
          .right = {united({members})},
          .misconceptions =
              {{"missed-other-parents",
                "You left out the children's other parents. A given child is an open convergent valve, so "
                "they matter.",
                {united({blanket.parents, blanket.children})}},
               {"parents-only",
                "The parents screen off only the non-descendants. The children belong too, with their other "
                "parents.",
                {united({blanket.parents})}},
               {"included-itself", "A vertex is not in its own blanket.", {united({members, {vertex}})}},
               {"siblings",
                "The blanket holds the children's other parents, not the parents' other children.",
                {united({members, siblings}), united({blanket.parents, blanket.children, siblings})}},
               {"too-far",
                "Parents and children belong, but not further ancestors or descendants as such.",
                {united({members, line}), united({line})}}},
          .otherwise = "Not right. Take the parents, the children, and then each child's parents."};
}

Exercise pose_blanket(const Dag& graph, Vertex vertex, const independence::Blanket& blanket) {
  const std::string name = as_math(graph.name(vertex));
  return {Json::Object{{"network", graph_json(graph)}, {"vertex", graph.name(vertex)}},
          {Paragraph{fmt::format(
               "Which vertices form the Markov blanket of {0}? It does not hold {0} itself.", name)},
           figure_of(graph, {.x = {vertex}})},
          "List them in any order, as in `P, Q, R`.",
          Answers{blanket_key(graph, vertex, blanket),
                  {fmt::format("Given its blanket, {} is d-separated from every other vertex.", name),
                   "The parents and the children are not enough: a given child is an open convergent valve."},
                  {Grid{{"parents", "children", "the children's other parents"},
                        {{named_in_words(graph, blanket.parents), named_in_words(graph, blanket.children),
                          named_in_words(graph, blanket.other_parents)}}},
                   Paragraph{fmt::format("Together they are the blanket of {}: {}.", name,
                                         as_math(set_text(graph, blanket.members())))}}}};
}

}  // namespace

Exercise blanket_exercise(Random& random, unsigned level) {
  for (;;) {
    const Dag graph(random_lettered_graph(random, by_level<GraphSize>(level, {6, 6}, {8, 9}, {11, 14, 3})));
    for (const Vertex vertex : shuffled_vertices(random, graph.size())) {
      const independence::Blanket blanket = independence::blanket(graph, vertex);
      if (!blanket.parents.empty() && !blanket.other_parents.empty() && blanket.children.size() == level &&
          blanket.members().size() == by_level(level, 3U, 5U, 7U)) {
        return pose_blanket(graph, vertex, blanket);
      }
    }
  }
}

}  // namespace bayesat::teaching
