#include "bayesat/independence/blanket.hpp"

#include "bayesat/independence/separation.hpp"
#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_graphs.hpp"

namespace bayesat::independence {

TEST_CASE("the blanket holds the observed vertices that all the others do not separate") {
  Random random(3);
  for (int round = 0; round < 500; ++round) {
    const Dag graph = testing::random_dag(random, 8, 30);
    const Vertex centre{0};
    Vertices hidden, given, observed, expected;
    for (const Vertex vertex : graph.vertices()) {
      const auto role = random.below(5);
      if (vertex != centre) (role < 2 ? hidden : role == 2 ? given : observed).push_back(vertex);
    }
    for (const Vertex vertex : observed) {
      Triple triple{{centre}, observed, {vertex}};
      std::erase(triple.given, vertex);
      triple.given.insert(triple.given.end(), given.begin(), given.end());
      if (!separated(graph, triple)) expected.push_back(vertex);
    }
    REQUIRE(blanket(graph, centre, hidden, given).members() == expected);
  }
}

}  // namespace bayesat::independence
