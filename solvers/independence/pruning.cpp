#include "bayesat/independence/pruning.hpp"

#include <algorithm>

namespace bayesat::independence {
namespace {

std::vector<Vertices> leaf_rounds(const Dag& graph, const Triple& triple) {
  Marks kept(graph, triple.given);
  for (const Vertex vertex : triple.x) kept.add(vertex);
  for (const Vertex vertex : triple.y) kept.add(vertex);
  std::vector<std::size_t> children(graph.size());
  Vertices leaves;
  for (const Vertex vertex : graph.vertices()) {
    children[index(vertex)] = graph.children(vertex).size();
    if (children[index(vertex)] == 0 && !kept[vertex]) leaves.push_back(vertex);
  }
  std::vector<Vertices> rounds;
  while (!leaves.empty()) {
    std::ranges::sort(leaves);
    rounds.push_back(std::move(leaves));
    leaves = {};
    for (const Vertex leaf : rounds.back()) {
      for (const Vertex parent : graph.parents(leaf)) {
        if (--children[index(parent)] == 0 && !kept[parent]) leaves.push_back(parent);
      }
    }
  }
  return rounds;
}

std::optional<Path> connection(const Dag& graph, const std::vector<Edge>& edges, const Triple& triple) {
  const auto neighbours = Lists<Vertex>::grouped(graph.size(), [&](auto put) {
    for (const Edge& edge : edges) {
      put(index(edge.from), edge.to);
      put(index(edge.to), edge.from);
    }
  });
  // From Y, so that following the trail back reads from X.
  const Marks goal(graph, triple.x);
  Marks seen(graph, triple.y);
  std::vector<std::optional<Vertex>> previous(graph.size());
  Vertices queue = triple.y;
  for (std::size_t at = 0; at < queue.size(); ++at) {
    const Vertex vertex = queue[at];
    if (goal[vertex]) {
      Path path{vertex};
      while (const auto next = previous[index(path.back())]) path.push_back(*next);
      return path;
    }
    for (const Vertex next : neighbours[index(vertex)]) {
      if (!seen.add(next)) continue;
      previous[index(next)] = vertex;
      queue.push_back(next);
    }
  }
  return std::nullopt;
}

}  // namespace

PruningTest pruning_test(const Dag& graph, const Triple& triple) {
  check_disjoint(graph, triple);
  PruningTest test;
  test.deleted_leaves = leaf_rounds(graph, triple);
  Marks deleted(graph);
  for (const Vertices& round : test.deleted_leaves) {
    for (const Vertex leaf : round) deleted.add(leaf);
  }
  const Marks given(graph, triple.given);
  for (const Edge& edge : graph.edges()) {
    if (!deleted[edge.to]) (given[edge.from] ? test.deleted_edges : test.remaining_edges).push_back(edge);
  }
  test.connection = connection(graph, test.remaining_edges, triple);
  return test;
}

}  // namespace bayesat::independence
