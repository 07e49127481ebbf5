#include "bayesat/search/simplify/definition.hpp"

#include <algorithm>

namespace bayesat::search {
namespace {

/// Enough to refute the clauses of any gate of up to seven inputs.
constexpr std::size_t most_visits = 256;

/// The number of bits, if it is below 3.
int few_bits(std::uint64_t bits) {
  const std::uint64_t but_one = bits & (bits - 1);
  return (bits != 0 ? 1 : 0) + (but_one != 0 ? 1 : 0) + ((but_one & (but_one - 1)) != 0 ? 1 : 0);
}

}  // namespace

std::vector<std::size_t> DefinitionFinder::find(Variable variable, std::span<const Clause> clauses,
                                                Allowance& allowance) {
  rows_.clear();
  for (std::size_t i = 0; i < clauses.size() && rows_.size() < 64; ++i) add_row(variable, clauses[i], i);
  visits_ = 0;
  const std::optional<Core> core = refute(0, 0);
  allowance.spend(20 + 8 * clauses.size() + visits_ * rows_.size());
  for (const Variable named : named_) bits_[index(named)] = 0;
  named_.clear();

  std::vector<std::size_t> positions;
  for (std::size_t i = 0; core && i < rows_.size(); ++i) {
    if ((core->rows >> i & 1) != 0) positions.push_back(rows_[i].position);
  }
  return positions;
}

void DefinitionFinder::add_row(Variable variable, Clause clause, std::size_t position) {
  Row row{.position = position};
  for (const Literal literal : clause) {
    if (literal.variable() == variable) continue;
    std::uint64_t& bit = bits_[index(literal.variable())];
    if (bit == 0) {
      if (named_.size() == 64) return;
      bit = std::uint64_t{1} << named_.size();
      named_.push_back(literal.variable());
    }
    (literal.is_positive() ? row.positive : row.negative) |= bit;
  }
  rows_.push_back(row);
}

/// Branches on a variable of a shortest row, so it is at most 64 calls deep.
std::optional<DefinitionFinder::Core> DefinitionFinder::refute(std::uint64_t true_bits,
                                                               std::uint64_t false_bits) {
  if (++visits_ > most_visits) return std::nullopt;
  const auto open_in = [&](const Row& row) {
    return (row.positive | row.negative) & ~(true_bits | false_bits);
  };
  const Row* shortest = nullptr;
  int least = 4;
  for (const Row& row : rows_) {
    if (((row.positive & true_bits) | (row.negative & false_bits)) != 0) continue;
    if (few_bits(open_in(row)) >= least) continue;
    least = few_bits(open_in(row));
    shortest = &row;
  }
  if (shortest == nullptr) return std::nullopt;
  if (least == 0)
    return Core{std::uint64_t{1} << (shortest - rows_.data()), shortest->positive | shortest->negative};

  const std::uint64_t bit = open_in(*shortest) & (0 - open_in(*shortest));
  const std::uint64_t satisfying = bit & shortest->positive;
  const std::optional<Core> first = refute(true_bits | satisfying, false_bits | (bit ^ satisfying));
  if (!first || (first->variables & bit) == 0) return first;
  const std::optional<Core> second = refute(true_bits | (bit ^ satisfying), false_bits | satisfying);
  if (!second || (second->variables & bit) == 0) return second;
  return Core{first->rows | second->rows, first->variables | second->variables};
}

}  // namespace bayesat::search
