// Models drawn from an evaluated circuit. A walk from the root takes one product of each sum that it meets,
// with a chance in proportion to the product's count, and then all of that product's factors. The chances
// multiply to the model's weight over the total.
//
// Each choice is exact. It compares a uniform number in [0, 1) with a fraction, 64 binary digits at a time,
// until they differ. The fraction's first 64 digits are kept, so that nearly every choice is one comparison.
#pragma once

#include <optional>

#include "bayesat/base/random.hpp"
#include "bayesat/search/circuit/evaluation.hpp"

namespace bayesat::search {

/// True with a chance of exactly part / whole, which must be less than 1. `first_digits` remembers the
/// fraction's first 64 binary digits from one call to the next.
bool happens(const Integer& part, const Integer& whole, std::optional<std::uint64_t>& first_digits,
             Random& random);

class Sampler {
 public:
  /// The total must be positive, and no weight negative.
  Sampler(const Evaluation& evaluation, std::uint64_t seed, const Budget& budget);

  /// Sets each of the circuit's variables, and leaves the others alone.
  void draw(Assignment& model);

 private:
  std::size_t choose_product(std::uint32_t sum);
  bool choose_value(Variable variable);

  const Evaluation& evaluation_;
  Random random_;
  Pacer pacer_;
  // For happens(): of each sum's first product, and of each free variable's being true.
  std::vector<std::optional<std::uint64_t>> sum_digits_;
  std::vector<std::optional<std::uint64_t>> variable_digits_;
  std::vector<std::uint32_t> pending_;
};

}  // namespace bayesat::search
