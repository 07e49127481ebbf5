#include "bayesat/teaching/draw/ranks.hpp"

#include <algorithm>

#include "bayesat/base/random.hpp"

namespace bayesat::teaching {
namespace {

using Places = Ranks::Places;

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

}  // namespace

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

}  // namespace bayesat::teaching
