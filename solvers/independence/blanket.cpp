#include "bayesat/independence/blanket.hpp"

#include <algorithm>
#include <optional>

namespace bayesat::independence {

Vertices Blanket::members() const {
  Vertices all = parents;
  for (const Vertices* part : {&children, &other_parents, &through_hidden})
    all.insert(all.end(), part->begin(), part->end());
  std::ranges::sort(all);
  return all;
}

Blanket blanket(const Dag& graph, Vertex vertex, const Vertices& hidden, const Vertices& given) {
  Marks is_hidden(graph, hidden), seen(graph, given);
  for (const Vertex observed : given) is_hidden.remove(observed);
  is_hidden.remove(vertex);
  seen.add(vertex);
  // A hidden vertex with nothing observed below it opens no path.
  std::optional<Marks> matters;
  if (!hidden.empty()) {
    Vertices observed = graph.vertices();
    std::erase_if(observed, [&](Vertex each) { return is_hidden[each]; });
    matters.emplace(graph, with_ancestors(graph, observed));
  }
  Vertices open{vertex};
  const auto meet = [&](std::span<const Vertex> vertices, Vertices& part) {
    for (const Vertex met : vertices) {
      if ((!matters || (*matters)[met]) && seen.add(met)) (is_hidden[met] ? open : part).push_back(met);
    }
  };
  Blanket result;
  for (std::size_t next = 0; next < open.size(); ++next) {
    const Vertex from = open[next];
    meet(graph.parents(from), next == 0 ? result.parents : result.through_hidden);
    meet(graph.children(from), next == 0 ? result.children : result.through_hidden);
    for (const Vertex child : graph.children(from)) {
      if (!matters || (*matters)[child])
        meet(graph.parents(child), next == 0 ? result.other_parents : result.through_hidden);
    }
  }
  std::ranges::sort(result.other_parents);
  std::ranges::sort(result.through_hidden);
  return result;
}

}  // namespace bayesat::independence
