#include "bayesat/search/count/tally.hpp"

#include <algorithm>
#include <cstdlib>

namespace bayesat::search {
namespace {

static_assert(sizeof(mp_limb_t) == sizeof(std::uint64_t) && sizeof(long) == sizeof(std::int64_t));

bool fits_63_bits(std::int64_t word) {
  return word >= -(std::int64_t{1} << 62) && word < std::int64_t{1} << 62;
}

}  // namespace

Tally::Tally(const Integer& value) : wide_(!value.fits_slong_p()) {
  if (wide_) {
    big_ = value;
  } else {
    word_ = value.get_si();
  }
}

void Tally::add_wide(const Tally& term) {
  widen();
  if (term.wide_) {
    big_ += term.big_;
  } else {
    big_ += term.word_;
  }
}

void Tally::multiply_wide(const Tally& factor) {
  if (!wide_ && factor.wide_) {
    big_ = factor.big_ * word_;
    wide_ = true;
    return;
  }
  widen();
  if (factor.wide_) {
    big_ *= factor.big_;
  } else {
    big_ *= factor.word_;
  }
}

// The first word is twice a small value, or else twice the signed number of limbs plus one.

std::size_t Tally::packed_size() const {
  if (wide_) return 1 + heap_words();
  return fits_63_bits(word_) ? 1 : 2;
}

void Tally::pack(std::uint64_t* words) const {
  if (wide_) {
    words[0] = 2 * (sgn(big_) * heap_words()) + 1;
    std::copy_n(mpz_limbs_read(big_.get_mpz_t()), heap_words(), words + 1);
  } else if (fits_63_bits(word_)) {
    words[0] = 2 * word_;
  } else {
    const auto bits = static_cast<std::uint64_t>(word_);
    words[0] = word_ < 0 ? -1 : 3;
    words[1] = word_ < 0 ? 0 - bits : bits;
  }
}

void Tally::unpack(const std::uint64_t* words) {
  wide_ = (words[0] & 1) != 0;
  word_ = static_cast<std::int64_t>(words[0]) >> 1;
  if (!wide_) return;
  const std::int64_t limbs = std::abs(word_);
  std::copy_n(words + 1, limbs, mpz_limbs_write(big_.get_mpz_t(), std::max<std::int64_t>(limbs, 1)));
  mpz_limbs_finish(big_.get_mpz_t(), word_);
}

void Product::set_aside() {
  pieces_.push_back(running_.value());
  running_.assign(1);
}

void Product::gather() {
  running_ *= Tally(product(std::move(pieces_)));
  pieces_.clear();
}

}  // namespace bayesat::search
