#include "bayesat/questions/tiny_networks.hpp"

#include <array>
#include <bit>
#include <numeric>

namespace bayesat::questions {
namespace {

class TinyElimination {
 public:
  static constexpr std::uint32_t most_vertices = 64;

  explicit TinyElimination(const Network& network) : network_(network) {
    for (std::uint32_t v = 0; v < network.size(); ++v) {
      for (const Vertex parent : network.nodes[v].parents) parents_[v] |= bit(index(parent));
    }
  }

  std::optional<Rational> probability(const Findings& findings) {
    for (const auto [vertex, state] : findings) {
      if ((observed_ & bit(index(vertex))) != 0 && state_[index(vertex)] != index(state)) return 0;
      observed_ |= bit(index(vertex));
      state_[index(vertex)] = index(state);
    }
    Set left = observed_;
    while ((parents_of(left) & ~left) != 0) left |= parents_of(left);
    while (left != 0) {
      const auto childless = static_cast<std::uint32_t>(std::bit_width(left & ~parents_of(left)) - 1);
      if (!sum_out(childless)) return std::nullopt;
      left &= ~bit(childless);
    }
    return ratio(as_integer(cells_[0]), as_integer(denominator_));
  }

 private:
  using Set = std::uint64_t;
  using Wide = __uint128_t;
  static constexpr std::size_t most_cells = 64;

  static Set bit(std::uint32_t vertex) { return Set{1} << vertex; }

  static Integer as_integer(Wide value) {
    Integer whole;
    mpz_import(whole.get_mpz_t(), 1, 1, sizeof value, 0, 0, &value);
    return whole;
  }

  Set parents_of(Set vertices) const {
    Set parents = 0;
    for (; vertices != 0; vertices &= vertices - 1) parents |= parents_[std::countr_zero(vertices)];
    return parents;
  }

  /// Finds each row's sum, and returns their least common multiple if that fits a word.
  std::optional<std::uint64_t> sum_rows(const Table& table) {
    if (table.rows() > most_cells || table.states > most_cells) return std::nullopt;
    std::uint64_t multiple = 1;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      std::uint64_t& sum = row_sums_[row] = 0;
      for (std::uint32_t state = 0; state < table.states; ++state) {
        const auto weight = table.weights.word(row * table.states + state);
        if (!weight || __builtin_add_overflow(sum, *weight, &sum)) return std::nullopt;
      }
      if (__builtin_mul_overflow(multiple, sum / std::gcd(multiple, sum), &multiple)) return std::nullopt;
    }
    return multiple;
  }

  /// The new table's cell for the states in state_.
  Wide cell(std::uint32_t vertex, const Table& table, std::uint64_t multiple) const {
    std::size_t row = 0, start = 0;
    for (const Vertex parent : network_.nodes[vertex].parents)
      row = row * network_[parent].state_count() + state_[index(parent)];
    for (Set rest = scope_ & ~bit(vertex); rest != 0; rest &= rest - 1)
      start += std::size_t{state_[std::countr_zero(rest)]} * strides_[std::countr_zero(rest)];
    const auto weight = [&](std::uint32_t state) { return *table.weights.word(row * table.states + state); };
    Wide sum = 0;
    if ((observed_ & bit(vertex)) != 0) {
      sum = cells_[start] * weight(state_[vertex]);
    } else {
      for (std::uint32_t state = 0; state < table.states; ++state)
        sum += cells_[start + std::size_t{state} * strides_[vertex]] * weight(state);
    }
    return sum * (multiple / row_sums_[row]);
  }

  /// Moves state_ on to the next cell of a table, and from the last back to the first.
  void advance(Set scope) {
    for (; scope != 0; scope &= scope - 1) {
      const int vertex = std::countr_zero(scope);
      if (++state_[vertex] < network_.nodes[vertex].state_count()) return;
      state_[vertex] = 0;
    }
  }

  /// A cell is a probability times the denominator, so none overflows unless the denominator does.
  bool sum_out(std::uint32_t vertex) {
    const Table* table = std::get_if<Table>(network_.nodes[vertex].rule.get());
    const auto multiple = table != nullptr ? sum_rows(*table) : std::nullopt;
    if (!multiple || __builtin_mul_overflow(denominator_, *multiple, &denominator_)) return false;
    const Set scope = (scope_ | parents_[vertex]) & ~observed_ & ~bit(vertex);
    std::array<std::uint32_t, most_vertices> strides{};
    std::size_t size = 1;
    for (Set rest = scope; rest != 0; rest &= rest - 1) {
      strides[std::countr_zero(rest)] = static_cast<std::uint32_t>(size);
      size *= network_.nodes[std::countr_zero(rest)].state_count();
      if (size > most_cells) return false;
    }
    std::array<Wide, most_cells> cells{};
    for (std::size_t i = 0; i < size; ++i, advance(scope)) cells[i] = cell(vertex, *table, *multiple);
    cells_ = cells;
    strides_ = strides;
    scope_ = scope;
    return true;
  }

  const Network& network_;
  std::array<Set, most_vertices> parents_{};
  std::array<std::uint32_t, most_vertices> state_{};
  std::array<std::uint64_t, most_cells> row_sums_{};
  Set observed_ = 0;

  Set scope_ = 0;
  std::array<std::uint32_t, most_vertices> strides_{};
  std::array<Wide, most_cells> cells_{1};
  Wide denominator_ = 1;
};

}  // namespace

std::optional<Rational> tiny_probability(const Network& network, const Findings& findings) {
  if (network.size() > TinyElimination::most_vertices) return std::nullopt;
  return TinyElimination(network).probability(findings);
}

}  // namespace bayesat::questions
