// The search's integers. Most counts are small, so they stay in a machine word until an operation overflows.
// A Tally that has been wide keeps its limbs, so that a reused one allocates nothing.
#pragma once

#include <cstdint>
#include <vector>

#include "bayesat/number/exact.hpp"

namespace bayesat::search {

class Tally {
 public:
  Tally() = default;
  explicit Tally(const Integer& value);

  void assign(std::int64_t word) {
    word_ = word;
    wide_ = false;
  }
  /// Moves the value to GMP, where it and all that is computed from it stay.
  void widen() {
    if (!wide_) big_ = word_;
    wide_ = true;
  }

  void operator+=(const Tally& term) {
    std::int64_t sum = 0;
    if (wide_ || term.wide_ || __builtin_add_overflow(word_, term.word_, &sum)) return add_wide(term);
    word_ = sum;
  }
  void operator*=(const Tally& factor) {
    std::int64_t product = 0;
    if (wide_ || factor.wide_ || __builtin_mul_overflow(word_, factor.word_, &product)) {
      return multiply_wide(factor);
    }
    word_ = product;
  }
  void operator<<=(std::size_t bits) {
    std::int64_t product = 0;
    if (wide_ || bits > 62 || __builtin_mul_overflow(word_, std::int64_t{1} << bits, &product)) {
      widen();
      big_ <<= bits;
    } else {
      word_ = product;
    }
  }

  Integer value() const { return wide_ ? big_ : Integer(word_); }
  bool is_zero() const { return wide_ ? sgn(big_) == 0 : word_ == 0; }
  std::size_t heap_words() const { return wide_ ? mpz_size(big_.get_mpz_t()) : 0; }

  /// For the cache: the value as packed_size() words, which unpack() reads back.
  std::size_t packed_size() const;
  void pack(std::uint64_t* words) const;
  void unpack(const std::uint64_t* words);

 private:
  void add_wide(const Tally& term);
  void multiply_wide(const Tally& factor);

  std::int64_t word_ = 0;
  bool wide_ = false;
  Integer big_;
};

/// A running product takes quadratic time, so a long one is set aside in pieces for a balanced tree.
class Product {
 public:
  void reset(bool machine_words) {
    running_.assign(1);
    if (!machine_words) running_.widen();
    factors_ = 0;
    pieces_.clear();
  }

  void operator*=(const Tally& factor) {
    running_ *= factor;
    if (++factors_ % factors_per_piece == 0 && running_.heap_words() > limbs_per_piece) set_aside();
  }
  void operator<<=(std::size_t bits) { running_ <<= bits; }

  bool is_zero() const { return running_.is_zero(); }
  const Tally& total() {
    if (!pieces_.empty()) gather();
    return running_;
  }
  Integer value() const { return product(pieces_) * running_.value(); }

 private:
  static constexpr std::size_t factors_per_piece = 32;
  static constexpr std::size_t limbs_per_piece = 16;

  void set_aside();
  void gather();

  Tally running_;
  std::size_t factors_ = 0;
  std::vector<Integer> pieces_;
};

}  // namespace bayesat::search
