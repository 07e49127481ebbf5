#include "bayesat/support/random_graphs.hpp"

namespace bayesat::testing {
namespace {

Vertices shuffled(Random& random, std::uint32_t count) {
  Vertices order(count);
  for (std::uint32_t i = 0; i < count; ++i) order[i] = Vertex{i};
  random.shuffle(order);
  return order;
}

}  // namespace

Dag random_dag(Random& random, std::uint32_t vertices, std::uint32_t percent) {
  const Vertices order = shuffled(random, vertices);
  std::vector<std::string> names;
  std::vector<Edge> edges;
  for (std::uint32_t i = 0; i < vertices; ++i) {
    names.push_back("V" + std::to_string(i));
    for (std::uint32_t j = 0; j < i; ++j) {
      if (random.below(100U) < percent) edges.push_back({order[j], order[i]});
    }
  }
  return {names, edges};
}

std::array<Vertices, 3> random_sets(Random& random, std::uint32_t vertices) {
  const Vertices order = shuffled(random, vertices);
  std::array<Vertices, 3> sets{Vertices{order[0]}, {}, {order[1]}};
  for (std::uint32_t i = 2; i < vertices; ++i) {
    const std::uint32_t role = random.below(12U);
    if (role < 5) sets.at(role < 3 ? 1 : role == 3 ? 0 : 2).push_back(order[i]);
  }
  return sets;
}

}  // namespace bayesat::testing
