#include <algorithm>
#include <set>

#include "bayesat/independence/blanket.hpp"
#include "bayesat/independence/equivalence.hpp"
#include "bayesat/independence/pruning.hpp"
#include "bayesat/independence/separators.hpp"
#include "bayesat/independence/valves.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_graphs.hpp"

namespace bayesat::independence {
namespace {

Triple random_triple(Random& random, const Dag& graph) {
  const auto [x, given, y] = testing::random_sets(random, graph.size());
  return {x, given, y};
}

bool has(const Vertices& set, Vertex vertex) {
  return std::ranges::count(set, vertex) > 0;
}

Vertices members(unsigned mask) {
  Vertices set;
  for (std::uint32_t i = 0; mask >> i != 0; ++i) {
    if ((mask >> i & 1) != 0) set.push_back(Vertex{i});
  }
  return set;
}

std::set<Vertices> minimal_by_trying(const Dag& graph, const Triple& triple, const Vertices& hidden) {
  unsigned barred = 0;
  for (const Vertices& set : {triple.x, triple.given, triple.y, hidden}) {
    for (const Vertex vertex : set) barred |= 1U << index(vertex);
  }
  std::set<Vertices> minimal;
  for (unsigned mask = 0; mask < 1U << graph.size(); ++mask) {
    if ((mask & barred) != 0) continue;
    const Vertices set = members(mask);
    Triple larger = triple;
    larger.given.insert(larger.given.end(), set.begin(), set.end());
    const auto within = [&](const Vertices& smaller) { return std::ranges::includes(set, smaller); };
    if (separated(graph, larger) && std::ranges::none_of(minimal, within)) minimal.insert(set);
  }
  return minimal;
}

bool same_separations(const Dag& first, const Dag& second) {
  for (std::uint32_t x = 0; x < first.size(); ++x) {
    for (std::uint32_t y = 0; y < x; ++y) {
      for (unsigned mask = 0; mask < 1U << first.size(); ++mask) {
        if ((mask & (1U << x | 1U << y)) != 0) continue;
        const Triple triple{{Vertex{x}}, members(mask), {Vertex{y}}};
        if (separated(first, triple) != separated(second, triple)) return false;
      }
    }
  }
  return true;
}

/// Two or three chains from vertex 0 to vertex 1, with some edges across: such a graph has many separators.
Dag braid(Random& random) {
  const std::uint32_t chains = random.between(2, 3);
  constexpr std::uint32_t size = 10;
  std::vector<Edge> edges;
  for (std::uint32_t i = 2; i < size; ++i) {
    edges.push_back({Vertex{i < 2 + chains ? 0 : i - chains}, Vertex{i}});
    if (i + chains >= size) edges.push_back({Vertex{i}, Vertex{1}});
    if (random.below(4U) == 0 && i > 2) edges.push_back({Vertex{random.between(2, i - 1)}, Vertex{i}});
  }
  return {std::vector<std::string>(size), edges};
}

TEST_CASE("the valve definition, the pruning test and the search agree") {
  int separations = 0;
  for (std::uint64_t seed = 0; seed < 4000; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Dag graph = testing::random_dag(random, random.between(2, 9), random.between(10, 45));
    const Triple triple = random_triple(random, graph);
    const auto path = open_path(graph, triple);
    const ValveTest valves = valve_test(graph, triple);
    REQUIRE(valves.complete);
    REQUIRE(valves.all_blocked() == !path);
    REQUIRE(pruning_test(graph, triple).separated() == !path);
    separations += path ? 0 : 1;
    if (!path) continue;
    REQUIRE(is_path(graph, *path));
    REQUIRE((has(triple.x, path->front()) && has(triple.y, path->back())));
    REQUIRE(judge_path(graph, *path, triple.given).is_open());
    REQUIRE(std::ranges::find_if(valves.paths, &JudgedPath::is_open)->path.size() == path->size());
  }
  CHECK((separations > 1000 && separations < 3000));
}

TEST_CASE("the valve test says when it has given up") {
  Random random(1);
  CHECK_FALSE(valve_test(testing::random_dag(random, 30, 100), {{Vertex{0}}, {}, {Vertex{1}}}).complete);
}

TEST_CASE("a blanket separates its vertex from the rest, and needs each of its members") {
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    Random random(seed);
    const Dag graph = testing::random_dag(random, 9, 25);
    Triple triple{{Vertex{0}}, blanket(graph, Vertex{0}).members(), graph.vertices()};
    std::erase_if(triple.y, [&](Vertex vertex) { return vertex == Vertex{0} || has(triple.given, vertex); });
    REQUIRE(separated(graph, triple));
    for (const Vertex member : triple.given) {
      Triple without = triple;
      std::erase(without.given, member);
      without.y.push_back(member);
      REQUIRE_FALSE(separated(graph, without));
    }
  }
}

TEST_CASE("each minimal separator is listed once") {
  std::size_t most = 0;
  for (std::uint64_t seed = 0; seed < 900; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Dag graph = seed % 2 == 0 ? braid(random) : testing::random_dag(random, random.between(2, 10), 25);
    const Triple triple = seed % 3 == 0 ? random_triple(random, graph) : Triple{{Vertex{0}}, {}, {Vertex{1}}};
    const Vertices hidden = random.coin() ? Vertices{} : Vertices{Vertex{random.below(graph.size())}};
    const std::set<Vertices> expected = minimal_by_trying(graph, triple, hidden);
    const Separators found = minimal_separators(graph, triple, 1000, hidden);
    REQUIRE(found.sets.size() == expected.size());
    REQUIRE(std::set(found.sets.begin(), found.sets.end()) == expected);
    REQUIRE(minimal_separators(graph, triple, 2, hidden).complete == (expected.size() <= 2));
    most = std::max(most, expected.size());
  }
  CHECK(most >= 6);
}

TEST_CASE("graphs are I-equivalent exactly when they have the same d-separations") {
  int equivalent = 0;
  for (std::uint64_t seed = 0; seed < 600; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Dag first = testing::random_dag(random, 5, 45);
    Vertices rank = first.vertices();
    random.shuffle(rank);
    std::vector<Edge> edges = seed % 4 == 0 ? testing::random_dag(random, 5, 45).edges() : first.edges();
    for (Edge& edge : edges) {
      if (rank[index(edge.from)] > rank[index(edge.to)]) std::swap(edge.from, edge.to);
    }
    const Dag second(first.names(), edges);
    const auto found = difference(first, second);
    REQUIRE(same_separations(first, second) == !found);
    equivalent += found ? 0 : 1;
    if (!found) continue;
    REQUIRE(separated(first, found->witness) == !found->in_first);
    REQUIRE(separated(second, found->witness) == found->in_first);
  }
  CHECK(equivalent > 50);
}

}  // namespace
}  // namespace bayesat::independence
