// How many numbers a network's tables need, against the joint table that they replace.
#include <fmt/core.h>

#include "bayesat/teaching/exercise/graphs.hpp"
#include "bayesat/teaching/exercise/kind.hpp"

namespace bayesat::teaching {
namespace {

struct Tally {
  std::uint32_t free = 0, entries = 0, with_sums = 0, one_a_row = 0, outcomes = 1;
  Grid working{{"vertex", "parents", "rows", "free in a row", "parameters"}};
};

Tally tally(const Network& graph) {
  const Dag dag(graph);
  Tally tally;
  for (const Node& node : graph.nodes) {
    std::uint32_t rows = 1, sum = 0;
    for (const Vertex parent : node.parents) {
      rows *= graph[parent].state_count();
      sum += graph[parent].state_count();
    }
    const std::uint32_t free = node.state_count() - 1;
    tally.free += rows * free;
    tally.entries += rows * node.state_count();
    tally.with_sums += std::max(sum, 1U) * free;
    tally.one_a_row += rows;
    tally.outcomes *= node.state_count();
    tally.working.rows.push_back({"$" + node.name + "$", named_in_words(dag, node.parents),
                                  std::to_string(rows), std::to_string(free), std::to_string(rows * free)});
  }
  return tally;
}

}  // namespace

Exercise parameters_exercise(Random& random, unsigned level) {
  Network graph = random_lettered_graph(random, by_level<GraphSize>(level, {5, 5, 3}, {5, 6, 3}, {6, 8, 3}));
  deal_states(
      random, graph,
      by_level<std::vector<std::size_t>>(level, {2, 2, 2, 2, 2}, {2, 2, 2, 3, 3}, {2, 2, 3, 3, 4, 5}));
  const Tally count = tally(graph);
  Key key{.form = Form::number,
          .right = {std::to_string(count.free)},
          .misconceptions =
              {{"all-entries",
                "You counted every entry. A row sums to 1, so its last entry is not free.",
                {std::to_string(count.entries)}},
               {"joint-table",
                "This is the size of the joint table. The network needs only a table for each vertex.",
                {std::to_string(count.outcomes - 1), std::to_string(count.outcomes)}},
               {"added-states",
                "A table has a row for each combination of the parents' states: multiply their "
                "numbers, do not add them.",
                {std::to_string(count.with_sums)}},
               {"one-a-row",
                "You counted rows. A row of a variable with k states has k − 1 free entries.",
                {std::to_string(count.one_a_row)}}},
          .otherwise = "Not right. Count table by table, and remember the roots."};
  return {
      Json::Object{{"network", network_json(graph)}},
      {Paragraph{"A Bayesian network has this graph, and its variables have these numbers of states."},
       figure_of(Dag(graph)), states_grid(graph),
       Paragraph{"How many free parameters do its tables have in all? An entry that the others in its row "
                 "determine is not free."}},
      "Give a whole number.",
      Answers{std::move(key),
              {"A vertex's table has a row for each combination of its parents' states. A root has one row.",
               "A row of a variable with $k$ states has $k − 1$ free entries."},
              {Paragraph{
                   "A table has a row for each combination of the parents' states, and each row sums to 1."},
               count.working,
               Paragraph{
                   fmt::format("That makes {} parameters. One table of the joint distribution would need {}.",
                               count.free, count.outcomes - 1)}}}};
}

}  // namespace bayesat::teaching
