// The builder that counts. A literal counts its weight, a free variable the sum of its two, and a dropped
// gate or a component of hidden variables counts 1.
#pragma once

#include <vector>

#include "bayesat/search/count/tally.hpp"
#include "bayesat/search/tree/builder.hpp"

namespace bayesat::search {

class CountBuilder {
 public:
  using Value = Tally;
  using Product = search::Product;

  explicit CountBuilder(const Instance& instance);

  static void clear(Tally& sum) { sum.assign(0); }
  static void add(Tally& sum, Product& product) { sum += product.total(); }
  static void add_refuted(Tally& /*sum*/, std::optional<Literal> /*decision*/) {}
  static void tabulate(Tally& count, Component /*component*/, std::uint64_t models) {
    count.assign(static_cast<std::int64_t>(models));
  }

  void start(Product& product, const Branch& branch) const;
  static void multiply(Product& product, Component /*component*/, const Tally& count, Source /*source*/) {
    product *= count;
  }
  static void multiply_hidden(Product& /*product*/, Component /*component*/) {}

 private:
  const Instance& instance_;
  std::vector<Tally> weights_;      ///< By literal.
  std::vector<Tally> weight_sums_;  ///< By variable.
};

}  // namespace bayesat::search
