// The pruning test. The deleted vertices show its first step, and the verdict its second.
#include <fmt/core.h>

#include "bayesat/teaching/exercise/graphs.hpp"
#include "bayesat/teaching/exercise/kind.hpp"

namespace bayesat::teaching {
namespace {

struct PruningInstance {
  Dag graph;
  independence::Triple triple;
  independence::PruningTest test;
  Vertices deleted;
};

PruningInstance random_pruning_instance(Random& random, unsigned level, bool separated) {
  for (;;) {
    Dag graph(random_lettered_graph(random, by_level<GraphSize>(level, {6, 6}, {7, 8}, {9, 11})));
    for (std::uint32_t attempt = 0; attempt < graph.size(); ++attempt) {
      const independence::Triple triple = random_triple(random, graph, by_level(level, 1U, 2U, 2U));
      independence::PruningTest test = independence::pruning_test(graph, triple);
      Vertices deleted;
      for (const Vertices& round : test.deleted_leaves)
        deleted.insert(deleted.end(), round.begin(), round.end());
      std::ranges::sort(deleted);
      if (test.separated() == separated && !test.deleted_edges.empty() && deleted.size() == level &&
          test.deleted_leaves.size() == by_level(level, 1U, 2U, 2U)) {
        return {std::move(graph), triple, std::move(test), std::move(deleted)};
      }
    }
  }
}

Key pruning_key(const PruningInstance& instance) {
  const Dag& graph = instance.graph;
  const bool separated = instance.test.separated();
  const auto answer = [&](bool yes, const Vertices& deleted) {
    return yes_or_no(yes) + ", " + typed_list(graph, deleted);
  };
  const auto either = [&](const Vertices& deleted) {
    return std::vector{answer(separated, deleted), answer(!separated, deleted)};
  };
  Vertices with_given = instance.deleted;
  with_given.insert(with_given.end(), instance.triple.given.begin(), instance.triple.given.end());
  std::ranges::sort(with_given);
  return {
      .form = Form::set,
      .verdict_first = true,
      .names = graph.names(),
      .right = {answer(separated, instance.deleted)},
      .misconceptions =
          {{separated ? "kept-edges" : "cut-too-much",
            separated ? "The deleted vertices are right. Now delete every edge that leaves a given vertex."
                      : "The deleted vertices are right. But edges into a given vertex stay, and a path may "
                        "follow an edge in either direction.",
            {answer(!separated, instance.deleted)}},
           {"one-round", "Deleting a leaf can make a new leaf. Repeat until none is left to delete.",
            either(instance.test.deleted_leaves[0])},
           {"deleted-given", "Given vertices stay. Only the edges that leave them are deleted.",
            either(with_given)},
           {"incomplete", "List the deleted vertices too.", {"yes", "no"}}},
      .otherwise =
          "These are not the deleted vertices. Delete a vertex when it has no children left, unless the "
          "question names it."};
}

Document pruning_solution(const PruningInstance& instance) {
  const auto& [graph, triple, test, deleted] = instance;
  std::vector<std::string> rounds, edges;
  for (const Vertices& round : test.deleted_leaves) rounds.push_back(named_in_words(graph, round));
  for (const Edge& edge : test.deleted_edges)
    edges.push_back(as_math(graph.name(edge.from) + " → " + graph.name(edge.to)));
  const std::string x = named_in_words(graph, triple.x), y = named_in_words(graph, triple.y);
  return {Paragraph{fmt::format(
              "Of the leaves that the question does not name, delete {}. Of the edges that remain, "
              "delete those that leave {}: {}.",
              joined(rounds, ", and then "), as_math(set_text(graph, triple.given)), in_words(edges))},
          Figure{pruning_diagram(graph, triple, test)},
          Paragraph{test.separated()
                        ? fmt::format("No path joins {} and {} any more, so they are d-separated.", x, y)
                        : fmt::format("The path {} still joins {} and {}, so they are not d-separated.",
                                      as_math(path_text(graph, *test.connection)), x, y)}};
}

}  // namespace

Exercise pruning_exercise(Random& random, unsigned level) {
  const bool separated = random.coin();
  const PruningInstance instance = random_pruning_instance(random, level, separated);
  return {triple_model(instance.graph, instance.triple),
          {Paragraph{fmt::format(
               "Decide {} by the pruning test. Does it hold, and which vertices does the test delete?",
               dsep_text(instance.graph, instance.triple))},
           figure_of(instance.graph, instance.triple)},
          "Answer `yes` or `no`, and then the deleted vertices, as in `no, P, Q`.",
          Answers{pruning_key(instance),
                  {"For $dsep(X, Z, Y)$, delete leaves outside $X ∪ Y ∪ Z$ for as long as there are any.",
                   "Then delete the edges that leave $Z$, and look for an undirected path from $X$ to $Y$."},
                  pruning_solution(instance)}};
}

}  // namespace bayesat::teaching
