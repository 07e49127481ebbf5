// First each box gets a layer and a rank within it, and then a position.
#include "bayesat/teaching/draw/layers.hpp"

#include <algorithm>
#include <cmath>

#include "bayesat/base/random.hpp"

namespace bayesat::teaching {
namespace {

/// Places are numbered from the boxes on; the others are where an arrow passes through a layer.
using Places = std::vector<std::uint32_t>;

struct Ranks {
  std::vector<Places> layers;
  std::vector<Places> above;  ///< Of each place, its neighbours in the layer before.
  std::vector<Places> below;
  std::vector<Places> chains;  ///< Of each arrow, the places from its tail to its head.
};

/// The longest path from a root, after which a box with more arrows out than in sinks towards its children.
Places layer_numbers(const Diagram& diagram) {
  Places layers;
  for (const Box& box : diagram.boxes) layers.push_back(box.layer.value_or(0));
  if (diagram.boxes.empty() || diagram.boxes.front().layer) return layers;
  std::vector<int> surplus(layers.size());
  for (const Arrow& arrow : diagram.arrows) {
    ++surplus[arrow.from];
    --surplus[arrow.to];
  }
  for (Places before; before != layers;) {
    before = layers;
    for (const Arrow& arrow : diagram.arrows)
      layers[arrow.to] = std::max(layers[arrow.to], layers[arrow.from] + 1);
  }
  for (Places before; before != layers;) {
    before = layers;
    Places lowest(layers.size(), UINT32_MAX);
    for (const Arrow& arrow : diagram.arrows)
      lowest[arrow.from] = std::min(lowest[arrow.from], layers[arrow.to] - 1);
    for (std::size_t box = 0; box < layers.size(); ++box) {
      if (surplus[box] > 0) layers[box] = lowest[box];
    }
  }
  return layers;
}

class Untangler {
 public:
  explicit Untangler(Ranks& ranks) : ranks_(ranks), position_(ranks.above.size()) {}

  /// Sweeps from several starting orders, of which the first is the given one.
  void run() {
    Random random(1);
    std::vector<Places> best = ranks_.layers;
    std::size_t fewest = SIZE_MAX;
    for (int sweep = 0; sweep < 48 && fewest > 0; ++sweep) {
      for (Places& layer : ranks_.layers) {
        if (sweep > 0 && sweep % 4 == 0) random.shuffle(layer);
        number(layer);
      }
      if (sweep > 0) sort_by_neighbours(sweep % 2 == 1);
      for (Places& layer : ranks_.layers) swap_neighbours(layer);
      if (const std::size_t count = crossings(); count < fewest) {
        fewest = count;
        best = ranks_.layers;
      }
    }
    ranks_.layers = best;
  }

 private:
  void number(const Places& layer) {
    for (std::uint32_t i = 0; i < layer.size(); ++i) position_[layer[i]] = i;
  }

  void sort_by_neighbours(bool downwards) {
    std::vector<double> mean(position_.size());
    for (std::size_t i = 0; i < ranks_.layers.size(); ++i) {
      Places& layer = ranks_.layers[downwards ? i : ranks_.layers.size() - 1 - i];
      for (const std::uint32_t place : layer) {
        const Places& neighbours = (downwards ? ranks_.above : ranks_.below)[place];
        for (const std::uint32_t other : neighbours) mean[place] += position_[other];
        mean[place] =
            neighbours.empty() ? position_[place] : mean[place] / static_cast<double>(neighbours.size());
      }
      std::ranges::stable_sort(layer, {}, [&](std::uint32_t place) { return mean[place]; });
      number(layer);
    }
  }

  std::size_t inversions(const Places& of_left, const Places& of_right) const {
    std::size_t count = 0;
    for (const std::uint32_t left : of_left) {
      for (const std::uint32_t right : of_right) count += position_[left] > position_[right] ? 1 : 0;
    }
    return count;
  }

  std::size_t crossings(std::uint32_t left, std::uint32_t right) const {
    return inversions(ranks_.above[left], ranks_.above[right]) +
           inversions(ranks_.below[left], ranks_.below[right]);
  }

  std::size_t crossings() const {
    std::size_t count = 0;
    for (const Places& layer : ranks_.layers) {
      for (std::size_t right = 0; right < layer.size(); ++right) {
        for (std::size_t left = 0; left < right; ++left)
          count += inversions(ranks_.below[layer[left]], ranks_.below[layer[right]]);
      }
    }
    return count;
  }

  void swap_neighbours(Places& layer) {
    for (std::size_t i = 1; i < layer.size(); ++i) {
      if (crossings(layer[i], layer[i - 1]) < crossings(layer[i - 1], layer[i]))
        std::swap(layer[i - 1], layer[i]);
    }
    number(layer);
  }

  Ranks& ranks_;
  Places position_;
};

/// With few crossings.
Ranks rank(const Diagram& diagram) {
  const Places layer_of = layer_numbers(diagram);
  Ranks ranks;
  const auto add_place = [&](std::uint32_t layer) {
    const auto place = static_cast<std::uint32_t>(ranks.above.size());
    ranks.layers.resize(std::max<std::size_t>(ranks.layers.size(), layer + 1));
    ranks.layers[layer].push_back(place);
    ranks.above.emplace_back();
    ranks.below.emplace_back();
    return place;
  };
  for (const std::uint32_t layer : layer_of) add_place(layer);
  for (const Arrow& arrow : diagram.arrows) {
    Places chain{arrow.from};
    for (std::uint32_t layer = layer_of[arrow.from] + 1; layer < layer_of[arrow.to]; ++layer)
      chain.push_back(add_place(layer));
    chain.push_back(arrow.to);
    for (std::size_t i = 1; i < chain.size(); ++i) {
      ranks.below[chain[i - 1]].push_back(chain[i]);
      ranks.above[chain[i]].push_back(chain[i - 1]);
    }
    ranks.chains.push_back(std::move(chain));
  }
  Untangler(ranks).run();
  // A mirror image is as good, and this one reads more like the order that the boxes were given in.
  if (!ranks.layers.empty() && !ranks.layers[0].empty() && ranks.layers[0].front() > ranks.layers[0].back()) {
    for (Places& layer : ranks.layers) std::ranges::reverse(layer);
  }
  return ranks;
}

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
