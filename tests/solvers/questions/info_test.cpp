#include "bayesat/questions/info.hpp"

#include <set>

#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_models.hpp"

namespace bayesat::questions {

TEST_CASE("the average blanket is that of the definition") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Random random(seed);
    const Network network = testing::random_network(random, 12);
    std::set<std::pair<Vertex, Vertex>> neighbours;
    for (std::uint32_t child = 0; child < network.size(); ++child) {
      for (const Vertex parent : network.nodes[child].parents) {
        neighbours.insert({{parent, Vertex{child}}, {Vertex{child}, parent}});
        for (const Vertex other : network.nodes[child].parents) {
          if (other != parent) neighbours.emplace(parent, other);
        }
      }
    }
    CAPTURE(seed);
    REQUIRE(sizes(network).average_blanket == ratio(neighbours.size(), network.size()));
  }
}

}  // namespace bayesat::questions
