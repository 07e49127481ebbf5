#include <cmath>

#include "bayesat/support/catch.hpp"
#include "bayesat/support/random_graphs.hpp"
#include "bayesat/support/random_models.hpp"
#include "bayesat/teaching/draw/diagrams.hpp"
#include "bayesat/teaching/draw/layers.hpp"
#include "bayesat/teaching/escape.hpp"

namespace bayesat::teaching {
namespace {

void check_layout(const Diagram& diagram) {
  const Layout layout = layered_layout(diagram);
  for (std::size_t i = 0; i < diagram.boxes.size(); ++i) {
    const Extent extent = extent_of(diagram.boxes[i]);
    const Point centre = layout.centres[i];
    REQUIRE(std::abs(centre.x - layout.width / 2) <= (layout.width - extent.width) / 2 + 1);
    REQUIRE(std::abs(centre.y - layout.height / 2) <= (layout.height - extent.height) / 2 + 1);
    for (std::size_t j = 0; j < i; ++j) {
      const Extent other = extent_of(diagram.boxes[j]);
      REQUIRE((std::abs(centre.x - layout.centres[j].x) > (extent.width + other.width) / 2 ||
               std::abs(centre.y - layout.centres[j].y) > (extent.height + other.height) / 2));
    }
  }
  for (std::size_t i = 0; i < diagram.arrows.size(); ++i) {
    const Route& route = layout.routes[i];
    REQUIRE(route.curve.size() % 3 == 1);
    REQUIRE(route.curve.front().y > layout.centres[diagram.arrows[i].from].y);
    REQUIRE(route.curve.front().y < route.tip.y);
    REQUIRE(route.tip.y < layout.centres[diagram.arrows[i].to].y);
  }
}

TEST_CASE("boxes keep apart and within the picture, and arrows lead down") {
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    check_layout(graph_diagram(testing::random_dag(random, random.between(0, 12), 30)));
    check_layout(network_diagram(testing::random_network(random, 6)));
  }
}

TEST_CASE("each format's markup is escaped") {
  CHECK(escape_xml("<b a=\"'\">&\x01") == "&lt;b a=&quot;&#39;&quot;&gt;&amp; ");
  CHECK(escape_latex("a_b% \\{$#&}") == R"(a\_b\% \textbackslash{}\{\$\#\&\})");
  CHECK(escape_latex("¬ä中") == R"($\neg$ä{[}U+4E2D{]})");
  CHECK(escape_dot("\\N\"&") == R"(\\N\"&amp;)");
  CHECK(escape_markdown("<b>|a_b*\n") == R"(\<b\>\|a\_b\* )");
}

}  // namespace
}  // namespace bayesat::teaching
