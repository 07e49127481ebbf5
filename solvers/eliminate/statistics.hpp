#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

namespace bayesat::eliminate {

/// What an answer took.
struct Statistics {
  std::size_t variables = 0;  ///< Left open by propagation.
  std::size_t factors = 0;    ///< Left open by propagation.
  std::uint32_t width = 0;    ///< Of the plan for those.
  std::size_t branches = 0;   ///< Made by conditioning.
  std::size_t contractions = 0;
  double multiply_adds = 0;
  std::size_t primes = 0;  ///< The most that one contraction used.

  /// Takes in the work of another thread.
  void add_work(const Statistics& other) {
    branches += other.branches;
    contractions += other.contractions;
    multiply_adds += other.multiply_adds;
    primes = std::max(primes, other.primes);
  }
};

}  // namespace bayesat::eliminate
