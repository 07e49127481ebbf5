// The search for an order. Nearly all of an order's work lies in a few large bags, so most attempts keep the
// small ones and order only the rest anew, which is many times quicker than a fresh start.
#include "bayesat/plan/order.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <stdexcept>

#include "bayesat/base/random.hpp"
#include "bayesat/plan/greedy.hpp"

namespace bayesat::plan {
namespace {

/// A fresh order is refined if its work is within this many doublings of the best, since it may end up
/// better.
constexpr double log2_work_worth_refining = 1.5;
/// No search narrows a table by more doublings than this, so a graph that far out of reach gets none.
constexpr double log2_most_gain = 8;
/// A refinement keeps the bags below a random share of the largest, in logarithms, between these.
constexpr double least_kept_share = 0.35;
constexpr double kept_share_range = 0.55;
constexpr int tries_per_cut = 4;
constexpr int most_fruitless_cuts = 2;
constexpr std::array rules{Rule::least_fill_per_neighbour, Rule::sweep, Rule::least_fill,
                           Rule::smallest_table, Rule::least_weighted_fill};

double log2_bag_at(const Hypergraph& graph, const Order& order, std::size_t position) {
  double log2_bag = std::log2(graph.states[order.sequence[position]]);
  for (const std::uint32_t other : order.separators[position]) log2_bag += std::log2(graph.states[other]);
  return log2_bag;
}

/// Every order passes through here.
Order with_forest(Order order, std::size_t size) {
  check_permutation(order.sequence, size);
  std::vector<std::uint32_t> position(size);
  for (std::uint32_t i = 0; i < size; ++i) position[order.sequence[i]] = i;
  order.parent.assign(size, no_parent);
  order.bag_size.resize(size);
  for (std::size_t i = 0; i < size; ++i) {
    const std::uint32_t variable = order.sequence[i];
    if (i >= order.separators.size()) {
      order.bag_size[variable] = static_cast<std::uint32_t>(size - i);
      if (i + 1 < size) order.parent[variable] = order.sequence[i + 1];
      continue;
    }
    const auto separator = order.separators[i];
    order.bag_size[variable] = static_cast<std::uint32_t>(separator.size() + 1);
    if (separator.empty()) continue;
    order.parent[variable] =
        std::ranges::min(separator, {}, [&](std::uint32_t other) { return position[other]; });
  }
  return order;
}

/// An order cut in two: the light subtrees, which stay, and the hypergraph that eliminating them leaves.
class Cut {
 public:
  Cut(const Hypergraph& graph, const Order& order, std::span<const std::uint32_t> last, double log2_heavy)
      : local_(graph.states.size(), light) {
    for (const std::uint32_t variable : last) last_.push_back(make_heavy(graph, variable));
    light_.log2_work = -std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < order.sequence.size(); ++i) {
      const std::uint32_t variable = order.sequence[i];
      const double log2_bag = log2_bag_at(graph, order, i);
      if (local_[variable] != light || log2_bag >= log2_heavy) {
        make_heavy(graph, variable);
        if (order.parent[variable] != no_parent) make_heavy(graph, order.parent[variable]);
        continue;
      }
      light_.sequence.push_back(variable);
      light_.separators.add(order.separators[i]);
      light_.log2_work = log2_sum(log2_bag, light_.log2_work);
      light_.log2_largest = std::max(light_.log2_largest, log2_bag);
      light_.width = std::max(light_.width, order.bag_size[variable] - 1);
    }
    keep_heavy(graph.edges);
    keep_heavy(light_.separators);
  }

  const Hypergraph& heavy() const { return heavy_; }
  std::span<const std::uint32_t> last() const { return last_; }
  /// The share of an order's work that falls to the heavy part.
  double log2_heavy_work(const Order& whole) const {
    return whole.log2_work + std::log2(std::max(1e-9, 1 - std::exp2(light_.log2_work - whole.log2_work)));
  }

  Order joined_with(const Order& top) const {
    Order order = light_;
    std::vector<std::uint32_t> separator;
    for (std::size_t i = 0; i < top.sequence.size(); ++i) {
      order.sequence.push_back(global_[top.sequence[i]]);
      separator.clear();
      for (const std::uint32_t other : top.separators[i]) separator.push_back(global_[other]);
      order.separators.add(separator);
    }
    order.width = std::max(order.width, top.width);
    order.log2_largest = std::max(order.log2_largest, top.log2_largest);
    order.log2_work = log2_sum(top.log2_work, order.log2_work);
    return with_forest(std::move(order), local_.size());
  }

 private:
  static constexpr std::uint32_t light = ~std::uint32_t{0};

  std::uint32_t make_heavy(const Hypergraph& graph, std::uint32_t variable) {
    if (local_[variable] == light) {
      local_[variable] = static_cast<std::uint32_t>(global_.size());
      global_.push_back(variable);
      heavy_.states.push_back(graph.states[variable]);
    }
    return local_[variable];
  }

  /// An edge with a light variable is covered by the separator of that variable's subtree.
  void keep_heavy(const Lists<std::uint32_t>& edges) {
    std::vector<std::uint32_t> mapped;
    for (const auto edge : edges) {
      mapped.clear();
      for (const std::uint32_t variable : edge) mapped.push_back(local_[variable]);
      if (mapped.size() > 1 && std::ranges::find(mapped, light) == mapped.end()) heavy_.edges.add(mapped);
    }
  }

  std::vector<std::uint32_t> local_, global_, last_;
  Hypergraph heavy_;
  Order light_;
};

class OrderSearch {
 public:
  OrderSearch(const Hypergraph& graph, const Effort& effort, const Budget& budget,
              std::span<const std::uint32_t> last)
      : graph_(graph), effort_(effort), last_(last), pacer_(budget), random_(effort.seed) {}

  Order run() {
    best_ = with_forest(
        *greedy_order(graph_, last_,
                      {.seed = random_.next(), .log2_largest_of_use = effort_.log2_largest_of_use}, pacer_,
                      steps_),
        graph_.states.size());
    for (std::size_t round = 0; worth_more(); ++round) {
      Attempt attempt =
          round < rules.size() - 1 ? Attempt{rules[round], 0, random_.next()} : random_attempt();
      attempt.log2_work_to_beat = best_.log2_work + log2_work_worth_refining;
      std::optional<Order> fresh = greedy_order(graph_, last_, attempt, pacer_, steps_);
      if (fresh) refine(with_forest(std::move(*fresh), graph_.states.size()));
      if (round % 4 == 3) refine(best_);
    }
    best_.search_seconds = static_cast<double>(steps_) * seconds_per_step;
    return std::move(best_);
  }

 private:
  bool worth_more() const {
    const double spent = static_cast<double>(steps_) * seconds_per_step;
    return best_.width > 1 && best_.log2_largest > effort_.log2_largest_to_accept &&
           best_.log2_largest < effort_.log2_largest_of_use + log2_most_gain && spent < effort_.seconds &&
           spent < effort_.seconds_per_entry * std::exp2(std::min(best_.log2_work, 200.0));
  }

  Attempt random_attempt() {
    const double noise = random_.unit();
    return {rules[random_.below(rules.size())], noise * noise, random_.next()};
  }

  void refine(Order order) {
    for (int failures = 0;; ++failures) {
      if (order.log2_work < best_.log2_work) best_ = order;
      if (failures == most_fruitless_cuts || !order.complete || !worth_more()) return;
      const Cut cut(graph_, order, last_,
                    order.log2_largest * (least_kept_share + kept_share_range * random_.unit()));
      steps_ += 10 * (graph_.edges.items().size() + order.separators.items().size());
      double to_beat = cut.log2_heavy_work(order) - 0.01;
      for (int tries = 0; tries < tries_per_cut; ++tries) {
        Attempt attempt = random_attempt();
        attempt.log2_work_to_beat = to_beat;
        const std::optional<Order> top = greedy_order(cut.heavy(), cut.last(), attempt, pacer_, steps_);
        if (!top || !top->complete) continue;
        to_beat = top->log2_work - 0.01;
        order = cut.joined_with(*top);
        failures = -1;
      }
    }
  }

  const Hypergraph& graph_;
  Effort effort_;
  std::span<const std::uint32_t> last_;
  Pacer pacer_;
  Random random_;
  std::size_t steps_ = 0;
  Order best_;
};

}  // namespace

void check_permutation(std::span<const std::uint32_t> sequence, std::size_t size) {
  std::vector<bool> seen(size);
  for (const std::uint32_t variable : sequence) {
    if (variable >= size || seen[variable]) throw std::logic_error("an order repeats or invents a variable");
    seen[variable] = true;
  }
  if (sequence.size() != size) throw std::logic_error("an order lacks a variable");
}

Order find_order(const Hypergraph& graph, const Effort& effort, const Budget& budget,
                 std::span<const std::uint32_t> last) {
  return OrderSearch(graph, effort, budget, last).run();
}

std::vector<double> work_shares(const Hypergraph& graph, const Order& order) {
  std::vector<double> shares(graph.states.size());
  for (std::size_t i = 0; i < order.separators.size(); ++i) {
    const double work = std::exp2(log2_bag_at(graph, order, i) - order.log2_largest);
    shares[order.sequence[i]] += work;
    for (const std::uint32_t other : order.separators[i]) shares[other] += work;
  }
  return shares;
}

Order find_shallow_order(const Hypergraph& graph, const Budget& budget, std::span<const std::uint32_t> last) {
  Pacer pacer(budget);
  std::size_t steps = 0;
  return with_forest(*greedy_order(graph, last, {.rule = Rule::shallow}, pacer, steps), graph.states.size());
}

}  // namespace bayesat::plan
