// Highway compiles this file once for each instruction set.
#include "bayesat/eliminate/contract/kernel.hpp"

#include <algorithm>
#include <array>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "bayesat/eliminate/contract/kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace bayesat::eliminate::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Single = hn::CappedTag<double, 1>;
#if HWY_NATIVE_FMA
using Wide = hn::CappedTag<double, lane_multiple>;
#else
using Wide = Single;
#endif

template <class D>
struct Sum {
  using V = hn::Vec<D>;
  Sum(const Tile&, std::size_t) {}
  HWY_INLINE V add_product(V total, V a, V b) const { return hn::MulAdd(a, b, total); }
  HWY_INLINE V settle(V total) const { return total; }
};

template <class D>
struct Max : Sum<D> {
  using V = hn::Vec<D>;
  using Sum<D>::Sum;
  HWY_INLINE V add_product(V total, V a, V b) const { return hn::Max(total, hn::Mul(a, b)); }
};

/// With |a|, |b| <= p < 2^49, the estimated quotient is within 5/8 of ab/p, so each term is below 0.7p in
/// size. Sixteen of them and a settled total stay below 2^53, where doubles are exact.
constexpr std::size_t terms_between_settling = 16;

template <class D>
struct Residues {
  using V = hn::Vec<D>;
  V prime, inverse;

  Residues(const Tile& tile, std::size_t place)
      : prime(tile.out_live != nullptr ? hn::LoadU(D(), tile.primes + place) : hn::Set(D(), *tile.primes)),
        inverse(tile.out_live != nullptr ? hn::LoadU(D(), tile.inverses + place)
                                         : hn::Set(D(), *tile.inverses)) {}

  /// Adding 1.5 * 2^52 rounds to an integer.
  HWY_INLINE V quotient(V value) const {
    const V shift = hn::Set(D(), 0x1.8p52);
    return hn::Sub(hn::MulAdd(value, inverse, shift), shift);
  }

  HWY_INLINE V add_product(V total, V a, V b) const {
    const V high = hn::Mul(a, b);
#if HWY_NATIVE_FMA
    // A fused multiply-add recovers exactly what rounding took from the product.
    return hn::Add(total, hn::Add(hn::NegMulAdd(quotient(high), prime, high), hn::MulSub(a, b, high)));
#else
    // The remainder is small, so its low 64 bits are all of it.
    const auto word = [](V value) {
      return static_cast<std::uint64_t>(static_cast<std::int64_t>(hn::GetLane(value)));
    };
    const auto remainder = static_cast<std::int64_t>(word(a) * word(b) - word(quotient(high)) * word(prime));
    return hn::Add(total, hn::Set(D(), static_cast<double>(remainder)));
#endif
  }

  HWY_INLINE V settle(V total) const { return hn::NegMulAdd(quotient(total), prime, total); }
};

/// One row's operands.
struct Row {
  const double* a;
  const double* b;
  double* out;
  std::span<const Offsets> terms;
  bool accumulate;
};

/// A few vectors of one row, from `place` on. Several at once hide the latency of each one's additions.
template <template <class> class Arithmetic, bool ScalarB, class D, std::size_t... Part>
HWY_INLINE void multiply_vectors(const Tile& tile, const Row& row, std::size_t place,
                                 std::index_sequence<Part...>) {
  const D d;
  const std::size_t lanes = hn::Lanes(d);
  const std::array<Arithmetic<D>, sizeof...(Part)> arithmetic{Arithmetic<D>(tile, place + Part * lanes)...};
  double* const out = row.out + place;
  std::array<hn::Vec<D>, sizeof...(Part)> totals{
      (row.accumulate ? hn::LoadU(d, out + Part * lanes) : hn::Zero(d))...};
  for (std::size_t done = 0; done < row.terms.size();) {
    for (const std::size_t end = std::min(done + terms_between_settling, row.terms.size()); done < end;
         ++done) {
      const double* const a = row.a + row.terms[done].a + place;
      const double* const b = row.b + row.terms[done].b;
      ((totals[Part] =
            arithmetic[Part].add_product(totals[Part], hn::LoadU(d, a + Part * lanes),
                                         ScalarB ? hn::Set(d, *b) : hn::LoadU(d, b + place + Part * lanes))),
       ...);
    }
    ((totals[Part] = arithmetic[Part].settle(totals[Part])), ...);
  }
  (hn::StoreU(totals[Part], d, out + Part * lanes), ...);
}

template <template <class> class Arithmetic, bool ScalarB>
HWY_INLINE void multiply_row(const Tile& tile, const Row& row) {
  const std::size_t lanes = hn::Lanes(Wide());
  std::size_t place = 0;
  for (; place + 4 * lanes <= tile.width; place += 4 * lanes) {
    multiply_vectors<Arithmetic, ScalarB, Wide>(tile, row, place, std::make_index_sequence<4>());
  }
  for (; place + lanes <= tile.width; place += lanes) {
    multiply_vectors<Arithmetic, ScalarB, Wide>(tile, row, place, std::make_index_sequence<1>());
  }
  for (; place < tile.width; ++place) {
    multiply_vectors<Arithmetic, ScalarB, Single>(tile, row, place, std::make_index_sequence<1>());
  }
}

template <template <class> class Arithmetic, bool ScalarB>
void multiply_dense(const Tile& shared) {
  const Tile tile = shared;  // A copy, which no store can alias.
  for (const Offsets& at : tile.rows) {
    multiply_row<Arithmetic, ScalarB>(
        tile, {tile.a + at.a, tile.b + at.b, tile.out + at.out, tile.terms, tile.accumulate});
  }
}

/// Skips every term with a zero factor, which is most of them in real networks.
template <bool ScalarB>
void multiply_lanes(const Tile& shared) {
  const Tile tile = shared;
  std::array<Offsets, 32> live;
  for (const Offsets& at : tile.rows) {
    bool started = tile.accumulate && tile.out_live[at.out] != 0;
    for (auto term = tile.terms.begin(); term != tile.terms.end();) {
      std::size_t count = 0;
      for (; term != tile.terms.end() && count < live.size(); ++term) {
        const std::size_t a = at.a + term->a, b = at.b + term->b;
        live[count].a = a * tile.width;
        live[count].b = ScalarB ? b : b * tile.width;
        count += tile.a_live[a] & (ScalarB ? (tile.b[b] != 0 ? 1 : 0) : tile.b_live[b]);
      }
      if (count == 0) continue;
      multiply_row<Residues, ScalarB>(
          tile, {tile.a, tile.b, tile.out + at.out * tile.width, {live.data(), count}, started});
      started = true;
    }
    tile.out_live[at.out] = started ? 1 : 0;
  }
}

template <bool ScalarB>
void multiply_in_ring(const Tile& tile) {
  if (tile.out_live != nullptr) return multiply_lanes<ScalarB>(tile);
  if (tile.ring == Ring::residues) return multiply_dense<Residues, ScalarB>(tile);
  if (tile.ring == Ring::max) return multiply_dense<Max, ScalarB>(tile);
  multiply_dense<Sum, ScalarB>(tile);
}

void multiply(const Tile& tile) {
  if (tile.b_is_scalar) return multiply_in_ring<true>(tile);
  multiply_in_ring<false>(tile);
}

template <class D>
HWY_INLINE void widen(Range& range, std::span<const double> values) {
  const D d;
  const auto infinity = hn::Set(d, std::numeric_limits<double>::infinity());
  auto least = hn::Set(d, range.least), greatest = hn::Set(d, range.greatest);
  for (std::size_t i = 0; i < values.size(); i += hn::Lanes(d)) {
    const auto value = hn::LoadU(d, values.data() + i);
    least = hn::Min(least, hn::IfThenElse(hn::Eq(value, hn::Zero(d)), infinity, value));
    greatest = hn::Max(greatest, value);
  }
  range = {hn::GetLane(hn::MinOfLanes(d, least)), hn::GetLane(hn::MaxOfLanes(d, greatest))};
}

Range range(std::span<const double> values) {
  Range range{std::numeric_limits<double>::infinity(), 0};
  const std::size_t whole = values.size() / lane_multiple * lane_multiple;
  widen<Wide>(range, values.first(whole));
  widen<Single>(range, values.subspan(whole));
  return range;
}

}  // namespace
}  // namespace bayesat::eliminate::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace bayesat::eliminate {

Kernel kernel_for(InstructionSet instructions) {
  return {BAYESAT_KERNEL_FOR(instructions, multiply), BAYESAT_KERNEL_FOR(instructions, range)};
}

}  // namespace bayesat::eliminate
#endif
