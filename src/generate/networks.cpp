#include "bayesat/generate/networks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "bayesat/generate/draw.hpp"

namespace bayesat::generate {
namespace {

constexpr std::uint32_t most_states = 100;
constexpr std::uint64_t row_total = 1000;

class Builder {
 public:
  Builder(Random& random, const Tables& tables, double vertices, std::uint32_t most_parents)
      : random_(random) {
    require(tables.states >= 2 && tables.states <= most_states,
            fmt::format("a vertex has between 2 and {} states", most_states));
    require(vertices >= 1, "a network needs a vertex");
    require(vertices * std::pow(tables.states, most_parents + 1.0) <= max_entries,
            fmt::format("that takes more than {} table entries", max_entries));
    zero_chance_ = tables.zeros * tables.states / (tables.states - 1);
    require(zero_chance_ <= 1, fmt::format("with {0} states at most {1}/{0} of the entries can be zero",
                                           tables.states, tables.states - 1));
    std::vector<std::string> names(tables.states);
    for (std::uint32_t i = 0; i < tables.states; ++i) names[i] = fmt::format("s{}", i);
    states_ = share(std::move(names));
  }

  void add(std::string name, std::vector<Vertex> parents) {
    Table table{static_cast<std::uint32_t>(states_->size()), {}};
    std::size_t rows = 1;
    std::size_t row_of_outcome = 0;
    for (const Vertex parent : parents) {
      rows *= table.states;
      row_of_outcome = row_of_outcome * table.states + index(outcome_[index(parent)]);
      is_leaf_[index(parent)] = false;
    }
    for (std::size_t row = 0; row < rows; ++row) {
      const State possible = add_row(table);
      if (row == row_of_outcome) outcome_.push_back(possible);
    }
    is_leaf_.push_back(true);
    network_.add({std::move(name), states_, std::move(parents), share(std::move(table))});
  }

  const Network& network() const { return network_; }

  GeneratedNetwork finish(std::string name) && {
    Findings evidence;
    for (std::uint32_t i = 0; i < network_.size(); ++i) {
      if (is_leaf_[i]) evidence.push_back({Vertex{i}, outcome_[i]});
    }
    network_.name = std::move(name);
    return {std::move(network_), std::move(evidence)};
  }

 private:
  /// Cuts the row's total at distinct points. Returns a state that is sure to be possible.
  State add_row(Table& table) {
    const std::uint32_t kept = random_.below(table.states);
    std::vector<bool> is_zero(table.states);
    for (std::uint32_t state = 0; state < table.states && zero_chance_ != 0; ++state) {
      is_zero[state] =
          state != kept && random_below(random_, zero_chance_.get_den()) < zero_chance_.get_num();
    }
    std::vector<std::uint64_t> cuts =
        random_subset(random_, std::ranges::count(is_zero, false) - 1, row_total - 1);
    cuts.push_back(row_total - 1);
    auto cut = cuts.begin();
    std::uint64_t used = 0;
    for (const bool zero : is_zero) {
      const std::uint64_t weight = zero ? 0 : *cut++ + 1 - used;
      table.weights.push_back(weight);
      used += weight;
    }
    return State{kept};
  }

  Random& random_;
  Rational zero_chance_;  ///< Of each entry but the one that its row keeps.
  SharedStates states_;
  Network network_;
  std::vector<State> outcome_;
  std::vector<bool> is_leaf_;
};

}  // namespace

GeneratedNetwork random_network(Random& random, std::uint32_t vertices, std::uint32_t width,
                                const Tables& tables) {
  Builder builder(random, tables, vertices, width);
  require(width < vertices, fmt::format("width {0} needs more than {0} vertices", width));
  for (std::uint32_t i = 0; i < vertices; ++i) {
    std::vector<Vertex> parents;
    if (i > 0) {
      // A family is a clique, and stays one without any one member.
      const Vertex head{i <= width ? i - 1 : random.between(width, i - 1)};
      parents = builder.network()[head].parents;
      parents.push_back(head);
      if (parents.size() > width) parents.erase(parents.begin() + random.between(0, width));
    }
    builder.add(fmt::format("V{}", i + 1), std::move(parents));
  }
  return std::move(builder).finish("random");
}

GeneratedNetwork grid_network(Random& random, std::uint32_t width, std::uint32_t length,
                              const Tables& tables) {
  Builder builder(random, tables, 1.0 * width * length, 2);
  for (std::uint32_t row = 0; row < length; ++row) {
    for (std::uint32_t column = 0; column < width; ++column) {
      std::vector<Vertex> parents;
      if (row > 0) parents.push_back(Vertex{(row - 1) * width + column});
      if (column > 0) parents.push_back(Vertex{row * width + column - 1});
      builder.add(fmt::format("V{}_{}", row + 1, column + 1), std::move(parents));
    }
  }
  return std::move(builder).finish("grid");
}

}  // namespace bayesat::generate
