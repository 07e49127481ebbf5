// A circuit under integer weights. One pass from the leaves to the root counts it, and an assumption is a
// weight of 0 for the opposite literal. The count is linear in each weight, so one pass back down, by the
// chain rule, finds the part of it that has each literal: all marginals at once (Darwiche, 2001).
#pragma once

#include <span>
#include <vector>

#include "bayesat/base/budget.hpp"
#include "bayesat/formula/dnnf.hpp"
#include "bayesat/number/exact.hpp"

namespace bayesat::search {

/// Rational weights, with each variable's two brought to one denominator.
struct IntegerWeights {
  IntegerWeights() = default;
  IntegerWeights(std::span<const Rational> weights, std::span<const Variable> shown, const Budget& budget);

  std::vector<Integer> by_literal;  ///< Empty: all 1.
  Integer denominator = 1;          ///< Of every model's weight.
};

class Evaluation {
 public:
  /// Makes the upward pass. The circuit and the weights must outlive the evaluation.
  Evaluation(const Dnnf& circuit, std::uint32_t variables, const IntegerWeights& weights,
             std::span<const Literal> assumed, const Budget& budget);

  const Dnnf& circuit() const { return circuit_; }
  std::uint32_t variables() const { return static_cast<std::uint32_t>(kinds_.size() / 2); }
  const Integer& total() const { return sums_.back(); }
  const Integer& sum(std::size_t sum) const { return sums_[sum]; }
  const Integer& product(std::size_t product) const {
    return zeros_[product] > 0 ? zero_ : products_[product];
  }
  const Integer& weight(Literal literal) const;
  Integer free_weight(Variable variable) const {
    return weight(positive(variable)) + weight(negative(variable));
  }
  bool is_ruled_out(Literal literal) const { return kinds_[literal.code()] == Kind::zero; }
  bool is_unweighted(Variable variable) const {
    return kinds_[positive(variable).code()] == Kind::one && kinds_[negative(variable).code()] == Kind::one;
  }

  /// By variable, the part of the total in which it is true.
  std::vector<Integer> marginals() const;

 private:
  class Descent;
  enum class Kind : std::uint8_t { one, zero, other };

  void evaluate_product(std::size_t product);

  const Dnnf& circuit_;
  const IntegerWeights& weights_;
  const Budget& budget_;
  const Integer zero_ = 0;
  const Integer one_ = 1;
  std::vector<Kind> kinds_;  ///< By literal, of its weight under the assumptions.
  std::vector<Integer> sums_;
  /// A product is kept as its parts that are not 0, and how many are, up to two. The way down can then
  /// divide.
  std::vector<Integer> products_;
  std::vector<std::uint8_t> zeros_;
  std::size_t bytes_ = 0;
};

}  // namespace bayesat::search
