// A conditional probability table, held as integer weights: an entry's probability is its weight over its
// row's sum. That is the meaning of a row of decimals too, so reading a file needs no division and no gcd,
// and nearly every weight fits a word.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "bayesat/number/exact.hpp"

namespace bayesat {

/// Non-negative integers of any size, at eight bytes each while they are below 2^63.
class Naturals {
 public:
  void reserve(std::size_t size) { words_.reserve(size); }
  void push_back(std::uint64_t value) {
    if (value < large_flag) {
      words_.push_back(value);
    } else {
      push_back(Integer(value));
    }
  }
  void push_back(const Integer& value);

  std::size_t size() const { return words_.size(); }
  Integer operator[](std::size_t i) const;
  bool is_zero(std::size_t i) const { return words_[i] == 0; }
  /// Entry i, if it is below 2^63.
  std::optional<std::uint64_t> word(std::size_t i) const {
    return words_[i] < large_flag ? std::optional(words_[i]) : std::nullopt;
  }

  bool operator==(const Naturals&) const = default;

 private:
  static constexpr std::uint64_t large_flag = std::uint64_t{1} << 63;
  std::vector<std::uint64_t> words_;  ///< A value, or the flag and a position in large_.
  std::vector<Integer> large_;
};

/// A row for each combination of the parents' states, the last parent fastest. Every row has a positive sum.
struct Table {
  std::uint32_t states = 0;
  Naturals weights;  ///< Row after row.

  /// The table whose rows are in the proportions of `entries`, which are not negative.
  static Table from_rows(std::uint32_t states, std::span<const Rational> entries);

  std::size_t rows() const { return weights.size() / states; }
  Integer row_sum(std::size_t row) const;
  Rational probability(std::size_t row, std::uint32_t state) const;
};

}  // namespace bayesat
