#include "bayesat/search/count/truth_table.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <memory>
#include <numeric>

#include "bayesat/base/kernel_choice.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bayesat/search/count/truth_table.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bayesat::search::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::uint32_t row_variables = 9;
constexpr std::size_t row_words = 8;
using Row = std::array<std::uint64_t, row_words>;

/// For each of the first variables, where in a row it is true.
alignas(64) constexpr std::array<Row, row_variables> columns = [] {
  std::array<Row, row_variables> rows{};
  for (std::uint32_t variable = 0; variable < row_variables; ++variable) {
    for (std::size_t i = 0; i < 64 * row_words; ++i)
      rows[variable][i / 64] |= (i >> variable & 1) << (i % 64);
  }
  return rows;
}();

constexpr hn::CappedTag<std::uint64_t, row_words> tag;

/// Clears the assignments that falsify `clause` in a table of `rows` rows.
HWY_INLINE void apply(const SmallClause& clause, std::uint32_t rows, std::uint64_t* HWY_RESTRICT table) {
  constexpr std::uint32_t low = (1U << row_variables) - 1;
  const std::uint32_t unmentioned = (rows - 1) & ~((clause.positive | clause.negative) >> row_variables);
  std::uint64_t* const first_row = table + row_words * (clause.negative >> row_variables);
  for (std::size_t lane = 0; lane < row_words; lane += hn::Lanes(tag)) {
    auto falsified = hn::Set(tag, ~std::uint64_t{0});
    for (std::uint32_t rest = clause.positive & low; rest != 0; rest &= rest - 1) {
      falsified = hn::AndNot(hn::Load(tag, &columns[std::countr_zero(rest)][lane]), falsified);
    }
    for (std::uint32_t rest = clause.negative & low; rest != 0; rest &= rest - 1) {
      falsified = hn::And(hn::Load(tag, &columns[std::countr_zero(rest)][lane]), falsified);
    }
    std::uint32_t row = 0;
    do {
      std::uint64_t* const words = first_row + row_words * row + lane;
      hn::Store(hn::AndNot(falsified, hn::Load(tag, words)), tag, words);
      row = (row - unmentioned) & unmentioned;
    } while (row != 0);
  }
}

/// Folds the table onto its first `projected` variables, and counts the ones.
std::uint64_t count_ones(std::uint64_t* HWY_RESTRICT table, std::uint32_t variables,
                         std::uint32_t projected) {
  for (; variables > std::max(projected, 6U); --variables) {
    const std::size_t half = std::size_t{1} << (variables - 7);
    for (std::size_t i = 0; i < half; ++i) table[i] |= table[half + i];
  }
  for (; variables > projected; --variables) table[0] |= table[0] >> (1U << (variables - 1));
  if (projected < 6) table[0] &= (std::uint64_t{1} << (1U << projected)) - 1;
  const std::size_t words = std::size_t{1} << (std::max(projected, 6U) - 6);
  std::uint64_t ones = 0;
  if (words < row_words) {
    for (std::size_t i = 0; i < words; ++i) ones += hwy::PopCount(table[i]);
    return ones;
  }
  auto sums = hn::Zero(tag);
  for (std::size_t i = 0; i < words; i += hn::Lanes(tag)) {
    sums = hn::Add(sums, hn::PopulationCount(hn::Load(tag, table + i)));
  }
  return hn::GetLane(hn::SumOfLanes(tag, sums));
}

}  // namespace

/// The clauses are sorted by their last variables.
std::uint64_t count_models(std::span<const SmallClause> clauses, std::uint32_t variables,
                           std::uint32_t projected, std::uint64_t* HWY_RESTRICT table) {
  std::fill_n(table, row_words, ~std::uint64_t{0});
  auto clause = clauses.begin();
  for (std::uint32_t included = row_variables, rows = 1;; ++included, rows *= 2) {
    for (; clause != clauses.end() && (clause->positive | clause->negative) >> included == 0; ++clause) {
      apply(*clause, rows, table);
    }
    if (included >= variables) return count_ones(table, variables, projected);
    std::copy_n(table, row_words * rows, table + row_words * rows);
  }
}

}  // namespace bayesat::search::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bayesat::search {

TruthTable::Kernel TruthTable::compiled_kernel(InstructionSet instructions) {
  return BAYESAT_KERNEL_FOR(instructions, count_models);
}

std::uint64_t TruthTable::count(std::span<const SmallClause> clauses, std::uint32_t variables,
                                std::uint32_t projected) {
  assert(projected <= variables && variables <= most_variables);
  const auto last = [&](const SmallClause& clause) {
    assert((clause.positive | clause.negative) >> variables == 0 && (clause.positive & clause.negative) == 0);
    return std::bit_width(clause.positive | clause.negative);
  };
  std::array<std::uint32_t, most_variables + 2> starts{};
  for (const SmallClause& clause : clauses) ++starts[last(clause) + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  sorted_.resize(clauses.size());
  for (const SmallClause& clause : clauses) sorted_[starts[last(clause)]++] = clause;

  constexpr std::size_t alignment = 64;
  const std::size_t bytes = std::max(alignment, (std::size_t{1} << variables) / 8);
  std::size_t room = bytes + alignment;
  if (8 * words_.size() < room) words_.resize(room / 8);
  void* table = words_.data();
  return kernel_(sorted_, variables, projected,
                 static_cast<std::uint64_t*>(std::align(alignment, bytes, table, room)));
}

}  // namespace bayesat::search
#endif
