// A circuit in deterministic decomposable negation normal form, or d-DNNF (Darwiche, 2001). It alternates
// sums and products. The products of a sum (an OR) have no model in common, and the parts of a product (an
// AND) have no variable in common. So counts add and multiply, and one pass counts the models under any
// weights.
//
// This one is also smooth: a product lists the variables that it leaves free, so that all the products of a
// sum are over the same variables. It is a decision-DNNF if the two products of each sum begin with opposite
// literals.
#pragma once

#include <cstdint>
#include <vector>

#include "bayesat/formula/formula.hpp"

namespace bayesat {

struct Dnnf {
  // By product.
  Lists<Literal> literals;
  Lists<Variable> free;
  Lists<std::uint32_t> factors;  ///< Sums that come before the product's own.

  /// Sum s has the products from starts[s] up to starts[s + 1], which are one or two. The last sum is the
  /// root. It has one product, or none if there is no model.
  std::vector<std::size_t> starts{0};

  std::size_t sums() const { return starts.size() - 1; }
  std::size_t products() const { return literals.size(); }
  bool has_model() const { return products() > 0; }
  /// With room for the vectors' growth.
  std::size_t bytes() const {
    return 8 * (literals.items().size() + free.items().size() + factors.items().size()) + 64 * products();
  }
};

}  // namespace bayesat
