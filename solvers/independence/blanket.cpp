#include "bayesat/independence/blanket.hpp"

#include <algorithm>

namespace bayesat::independence {

Vertices Blanket::members() const {
  Vertices all = parents;
  all.insert(all.end(), children.begin(), children.end());
  all.insert(all.end(), other_parents.begin(), other_parents.end());
  std::ranges::sort(all);
  return all;
}

Blanket blanket(const Dag& graph, Vertex vertex) {
  const auto parents = graph.parents(vertex);
  const auto children = graph.children(vertex);
  Blanket result{{parents.begin(), parents.end()}, {children.begin(), children.end()}, {}};
  Marks seen(graph, result.members());
  seen.add(vertex);
  for (const Vertex child : children) {
    for (const Vertex parent : graph.parents(child)) {
      if (seen.add(parent)) result.other_parents.push_back(parent);
    }
  }
  std::ranges::sort(result.other_parents);
  return result;
}

}  // namespace bayesat::independence
