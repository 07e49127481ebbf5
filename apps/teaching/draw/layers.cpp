#include "bayesat/teaching/draw/layers.hpp"

#include <algorithm>
#include <cmath>

#include "bayesat/teaching/draw/ranks.hpp"

namespace bayesat::teaching {
namespace {

using Places = Ranks::Places;

constexpr double box_gap = 26;
constexpr double line_gap = 16;
constexpr double least_layer_gap = 34;
constexpr double most_layer_gap = 110;

class Placer {
 public:
  explicit Placer(const Diagram& diagram)
      : ranks_(rank(diagram)),
        boxes_(diagram.boxes.size()),
        extents_(ranks_.above.size(), Extent{0, 0, 0}),
        centres_(extents_.size()),
        reach_(extents_.size()) {
    std::ranges::transform(diagram.boxes, extents_.begin(), extent_of);
  }

  Layout layout() {
    Layout layout;
    layout.width = place_across();
    layout.height = place_down();
    layout.centres.assign(centres_.begin(), centres_.begin() + static_cast<std::ptrdiff_t>(boxes_));
    for (const Places& chain : ranks_.chains) layout.routes.push_back(route(chain));
    return layout;
  }

 private:
  /// Moves a layer as near to its neighbours as its order and spacing allow, in the sense of least squares:
  /// places that would overlap are pooled, and move as one.
  void settle(const Places& layer) {
    struct Pool {
      double sum;
      double weight;
      std::size_t end;
    };
    std::vector<Pool> pools;
    std::vector<double> offsets(layer.size());
    for (std::size_t i = 0; i < layer.size(); ++i) {
      const std::uint32_t place = layer[i];
      if (i > 0) {
        const double gap = place < boxes_ && layer[i - 1] < boxes_ ? box_gap : line_gap;
        offsets[i] = offsets[i - 1] + (extents_[layer[i - 1]].width + extents_[place].width) / 2 + gap;
      }
      constexpr double pull_to_middle = 0.01;
      Pool pool{-pull_to_middle * offsets[i], pull_to_middle, i + 1};
      for (const Places* neighbours : {&ranks_.above[place], &ranks_.below[place]}) {
        for (const std::uint32_t other : *neighbours) {
          const double weight = place >= boxes_ && other >= boxes_ ? 6 : 1;
          pool.sum += weight * (centres_[other].x - offsets[i]);
          pool.weight += weight;
        }
      }
      for (; !pools.empty() && pools.back().sum / pools.back().weight > pool.sum / pool.weight;
           pools.pop_back())
        pool = {pool.sum + pools.back().sum, pool.weight + pools.back().weight, pool.end};
      pools.push_back(pool);
    }
    std::size_t i = 0;
    for (const Pool& pool : pools) {
      for (; i < pool.end; ++i) centres_[layer[i]].x = pool.sum / pool.weight + offsets[i];
    }
  }

  double place_across() {
    for (int round = 0; round < 24; ++round) {
      for (const Places& layer : ranks_.layers) settle(layer);
    }
    double left = 0;
    double right = 0;
    for (std::size_t place = 0; place < centres_.size(); ++place) {
      left = std::min(left, centres_[place].x - extents_[place].width / 2);
      right = std::max(right, centres_[place].x + extents_[place].width / 2);
    }
    for (Point& centre : centres_) centre.x = std::round(centre.x - left);
    return right - left;
  }

  /// The gap above a layer grows with its flattest arrow.
  double place_down() {
    double bottom = -least_layer_gap;
    for (const Places& layer : ranks_.layers) {
      double height = 0;
      double gap = least_layer_gap;
      for (const std::uint32_t place : layer) {
        height = std::max(height, extents_[place].height);
        for (const std::uint32_t other : ranks_.above[place])
          gap = std::max(gap, std::round(std::abs(centres_[other].x - centres_[place].x) / 3.5));
      }
      bottom += std::min(gap, most_layer_gap) + height;
      for (const std::uint32_t place : layer) {
        centres_[place].y = bottom - height / 2;
        reach_[place] = height / 2;
      }
    }
    return std::max(bottom, 0.0);
  }

  /// Where an arrow to or from `other` meets a box. It keeps to the side that faces the other layer, so that
  /// a flat arrow passes the box's neighbours.
  Point port(std::uint32_t box, Point other) const {
    const Point centre = centres_[box];
    const Extent extent = extents_[box];
    const double slope = (other.x - centre.x) / std::abs(other.y - centre.y);
    const double lean = slope / std::sqrt(1 + slope * slope);
    const double across = lean * (extent.width / 2 - (extent.corner < extent.height / 4 ? extent.corner : 2));
    const double in_corner = std::max(0.0, std::abs(across) - (extent.width / 2 - extent.corner));
    const double down =
        extent.height / 2 - extent.corner + std::sqrt(extent.corner * extent.corner - in_corner * in_corner);
    return {centre.x + across, centre.y + std::copysign(down + 1, other.y - centre.y)};
  }

  /// The corners of an arrow. Beside a taller box it runs straight down.
  std::vector<Point> corners(const Places& chain) const {
    std::vector<Point> points{port(chain.front(), centres_[chain[1]])};
    const auto pass = [&](std::uint32_t place, double x, double side) {
      if (reach_[place] - extents_[place].height / 2 > 8)
        points.push_back({x, centres_[place].y + side * reach_[place]});
    };
    pass(chain.front(), points.front().x, 1);
    for (std::size_t i = 1; i + 1 < chain.size(); ++i) {
      pass(chain[i], centres_[chain[i]].x, -1);
      pass(chain[i], centres_[chain[i]].x, 1);
    }
    const Point tip = port(chain.back(), centres_[chain[chain.size() - 2]]);
    pass(chain.back(), tip.x, -1);
    points.push_back(tip);
    return points;
  }

  Route route(const Places& chain) const {
    std::vector<Point> points = corners(chain);
    const Point tip = points.back();
    points.back() = towards(tip, points[points.size() - 2], arrow_length);
    Route route{{points.front()}, tip, {}};
    const auto line_to = [&](Point end) {
      route.curve.insert(route.curve.end(), {route.curve.back(), end, end});
    };
    for (std::size_t i = 1; i + 1 < points.size(); ++i) {
      const auto beside = [&](Point other) {
        return towards(points[i], other, std::min(16.0, std::abs(other.y - points[i].y) / 2));
      };
      line_to(beside(points[i - 1]));
      route.curve.insert(route.curve.end(), {points[i], points[i], beside(points[i + 1])});
    }
    line_to(points.back());
    return route;
  }

  Ranks ranks_;
  std::size_t boxes_;
  std::vector<Extent> extents_;
  std::vector<Point> centres_;
  std::vector<double> reach_;  ///< Half the height of each place's layer.
};

}  // namespace

Layout layered_layout(const Diagram& diagram) {
  return Placer(diagram).layout();
}

}  // namespace bayesat::teaching
