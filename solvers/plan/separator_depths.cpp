// Centroid decomposition of the elimination forest: the bag at a centroid leaves parts of at most half the
// size, so a search that follows the depths is logarithmically deep in bags, even along a chain.
#include <algorithm>

#include "bayesat/plan/order.hpp"

namespace bayesat::plan {
namespace {

constexpr std::uint32_t unset = ~std::uint32_t{0};

class Splitter {
 public:
  Splitter(std::size_t size, const Order& order)
      : order_(order),
        depths_(size, unset),
        position_(size),
        weight_(size),
        came_from_(size),
        removed_(size) {
    for (std::uint32_t i = 0; i < size; ++i) position_[order.sequence[i]] = i;
    forest_ = Lists<std::uint32_t>::grouped(size, [&](auto put) {
      for (std::uint32_t variable = 0; variable < size; ++variable) {
        if (order.parent[variable] == no_parent) continue;
        put(variable, order.parent[variable]);
        put(order.parent[variable], variable);
      }
    });
  }

  std::vector<std::uint32_t> run() {
    for (std::size_t i = order_.separators.size(); i < depths_.size(); ++i) {
      depths_[order_.sequence[i]] = 0;
      removed_[order_.sequence[i]] = true;
    }
    std::vector<std::pair<std::uint32_t, std::uint32_t>> parts;
    for (std::uint32_t variable = 0; variable < depths_.size(); ++variable) {
      const std::uint32_t parent = order_.parent[variable];
      if (removed_[variable] || (parent != no_parent && !removed_[parent])) continue;
      parts.emplace_back(variable, parent == no_parent ? 0 : 1);
    }
    while (!parts.empty()) {
      const auto [start, depth] = parts.back();
      parts.pop_back();
      const std::uint32_t centre = centroid(start);
      removed_[centre] = true;
      depths_[centre] = std::min(depths_[centre], depth);
      for (const std::uint32_t other : order_.separators[position_[centre]]) {
        depths_[other] = std::min(depths_[other], depth);
      }
      for (const std::uint32_t next : forest_[centre]) {
        if (!removed_[next]) parts.emplace_back(next, depth + 1);
      }
    }
    return std::move(depths_);
  }

 private:
  /// Bags weigh 1 while their own variable has no depth.
  std::uint32_t centroid(std::uint32_t start) {
    reached_.assign(1, start);
    came_from_[start] = start;
    std::uint32_t total = 0;
    for (std::size_t i = 0; i < reached_.size(); ++i) {
      const std::uint32_t bag = reached_[i];
      weight_[bag] = depths_[bag] == unset ? 1 : 0;
      total += weight_[bag];
      for (const std::uint32_t next : forest_[bag]) {
        if (removed_[next] || next == came_from_[bag]) continue;
        came_from_[next] = bag;
        reached_.push_back(next);
      }
    }
    for (std::size_t i = reached_.size() - 1; i > 0; --i) {
      const std::uint32_t bag = reached_[i];
      if (2 * weight_[bag] > total) return bag;
      weight_[came_from_[bag]] += weight_[bag];
    }
    return total == 0 ? reached_[reached_.size() / 2] : start;
  }

  const Order& order_;
  Lists<std::uint32_t> forest_;
  std::vector<std::uint32_t> depths_, position_, weight_, came_from_, reached_;
  std::vector<bool> removed_;
};

}  // namespace

std::vector<std::uint32_t> separator_depths(const Hypergraph& graph, const Order& order) {
  check_permutation(order.sequence, graph.states.size());
  return Splitter(graph.states.size(), order).run();
}

}  // namespace bayesat::plan
