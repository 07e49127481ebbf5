// Two graphs with one skeleton, of which the second has one, two or three edges turned round.
#include "bayesat/independence/equivalence.hpp"

#include <fmt/core.h>

#include "bayesat/teaching/exercise/graphs.hpp"
#include "bayesat/teaching/exercise/kind.hpp"

namespace bayesat::teaching {
namespace {

std::pair<Dag, Dag> random_pair(Random& random, unsigned level, bool equivalent) {
  for (;;) {
    const Dag first(random_lettered_graph(random, by_level<GraphSize>(level, {5, 4}, {6, 6}, {7, 8, 3})));
    if (independence::v_structures(first).size() != by_level(level, 1U, 1U, 2U)) continue;
    for (std::uint32_t attempt = 0; attempt < first.size(); ++attempt) {
      std::vector<Edge> edges = first.edges();
      random.shuffle(edges);
      for (Edge& edge : std::span(edges).first(level)) std::swap(edge.from, edge.to);
      Dag second(first.names(), edges);
      if (parents_first(second).size() < second.size()) continue;
      // At the last level, counting the v-structures does not tell.
      if (level == 3 && independence::v_structures(second).size() != 2) continue;
      if (independence::difference(first, second).has_value() != equivalent)
        return {first, std::move(second)};
    }
  }
}

std::string v_structures_text(const Dag& graph) {
  std::vector<std::string> items;
  for (const auto& [left, middle, right] : independence::v_structures(graph)) {
    items.push_back(as_math(path_text(graph, Vertices{left, middle, right})));
  }
  return items.empty() ? "none" : in_words(items);
}

}  // namespace

Exercise equivalence_exercise(Random& random, unsigned level) {
  const bool equivalent = random.coin();
  const auto [first, second] = random_pair(random, level, equivalent);
  std::string conclusion = "They are the same, so the graphs are I-equivalent.";
  Misconception misconception{
      "every-direction",
      "Turning an edge round matters only if it makes or breaks a v-structure: two parents "
      "of one child that are not adjacent.",
      {"no"}};
  if (const auto difference = independence::difference(first, second)) {
    const Dag& owner = difference->in_first ? first : second;
    const int with = difference->in_first ? 1 : 2;
    const std::string feature = path_text(owner, difference->feature);
    conclusion =
        fmt::format("Only graph {} has {}, so they are not I-equivalent: {} holds in graph {} alone.", with,
                    as_math(feature), dsep_text(first, difference->witness), 3 - with);
    misconception = {
        "skeleton-only",
        fmt::format("The same skeleton is not enough. Only graph {} has the v-structure {}.", with, feature),
        {"yes"}};
  }
  return {
      Json::Object{{"network", graph_json(first)}, {"other", graph_json(second)}},
      {Paragraph{"Are these two graphs I-equivalent: do the same d-separations hold in both?"},
       figure_of(first, {}, "Graph 1"), figure_of(second, {}, "Graph 2")},
      "Answer `yes` or `no`.",
      Answers{
          {.right = {yes_or_no(equivalent)}, .misconceptions = {misconception}},
          {"Two graphs are I-equivalent exactly when they have the same skeleton and the same v-structures.",
           "A v-structure is $u → v ← w$, where $u$ and $w$ are not adjacent."},
          {Paragraph{"The graphs have the same edges but for their directions, so the v-structures decide."},
           Grid{{"graph", "v-structures"},
                {{"1", v_structures_text(first)}, {"2", v_structures_text(second)}}},
           Paragraph{conclusion}}}};
}

}  // namespace bayesat::teaching
