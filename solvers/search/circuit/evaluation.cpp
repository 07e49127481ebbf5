#include "bayesat/search/circuit/evaluation.hpp"

#include <algorithm>
#include <utility>

namespace bayesat::search {
namespace {

/// What a number takes besides its digits, with the allocator's share.
constexpr std::size_t bytes_a_number = 48;
/// A running product takes quadratic time, so past this length it is set aside for a balanced tree.
constexpr std::size_t longest_running_product = 64;

std::size_t limbs(const Integer& value) {
  return mpz_size(value.get_mpz_t());
}

void require_memory(std::size_t bytes, const Budget& budget) {
  if (bytes > budget.memory()) throw Stopped(StopReason::memory_limit);
}

/// Divides exactly, and takes a divisor of 0 for 1.
void divide_out(Integer& value, const Integer& divisor) {
  if (divisor != 0) mpz_divexact(value.get_mpz_t(), value.get_mpz_t(), divisor.get_mpz_t());
}

}  // namespace

IntegerWeights::IntegerWeights(std::span<const Rational> weights, std::span<const Variable> shown,
                               const Budget& budget)
    : by_literal(weights.size()) {
  Pacer pacer(budget);
  std::vector<Integer> denominators;
  for (const Variable variable : shown) {
    Integer common =
        lcm(weights[positive(variable).code()].get_den(), weights[negative(variable).code()].get_den());
    pacer.spend(50 * limbs(common));
    for (const Literal literal : {positive(variable), negative(variable)}) {
      const Rational& weight = weights[literal.code()];
      by_literal[literal.code()] = weight.get_num() * (common / weight.get_den());
    }
    if (common != 1) denominators.push_back(std::move(common));
  }
  denominator = product(std::move(denominators));
}

Evaluation::Evaluation(const Dnnf& circuit, std::uint32_t variables, const IntegerWeights& weights,
                       std::span<const Literal> assumed, const Budget& budget)
    : circuit_(circuit),
      weights_(weights),
      budget_(budget),
      kinds_(2 * std::size_t{variables}, Kind::one),
      bytes_(circuit.bytes() +
             bytes_a_number * (circuit.sums() + circuit.products() + weights.by_literal.size())) {
  for (std::size_t code = 0; code < weights.by_literal.size(); ++code) {
    if (weights.by_literal[code] != 1)
      kinds_[code] = weights.by_literal[code] == 0 ? Kind::zero : Kind::other;
  }
  for (const Literal literal : assumed) kinds_[(~literal).code()] = Kind::zero;
  require_memory(bytes_, budget);
  sums_.resize(circuit.sums());
  products_.resize(circuit.products());
  zeros_.resize(circuit.products());
  Pacer pacer(budget);
  for (std::size_t sum = 0; sum < circuit.sums(); ++sum) {
    for (std::size_t i = circuit.starts[sum]; i < circuit.starts[sum + 1]; ++i) {
      evaluate_product(i);
      sums_[sum] += product(i);
      pacer.spend(40 + circuit.literals[i].size() + circuit.free[i].size() + 8 * limbs(products_[i]));
      bytes_ += sizeof(mp_limb_t) * limbs(products_[i]);
    }
    require_memory(bytes_ += sizeof(mp_limb_t) * limbs(sums_[sum]), budget);
  }
}

const Integer& Evaluation::weight(Literal literal) const {
  const Kind kind = kinds_[literal.code()];
  return kind == Kind::one ? one_ : kind == Kind::zero ? zero_ : weights_.by_literal[literal.code()];
}

void Evaluation::evaluate_product(std::size_t product) {
  Integer& running = products_[product];
  running = 1;
  std::vector<Integer> set_aside;
  std::size_t zeros = 0;
  std::size_t doublings = 0;
  const auto multiply = [&](const Integer& part) {
    if (part == 0) {
      ++zeros;
      return;
    }
    if (limbs(running) > longest_running_product) set_aside.push_back(std::exchange(running, 1));
    running *= part;
  };
  for (const Literal literal : circuit_.literals[product]) {
    if (kinds_[literal.code()] == Kind::one) continue;
    // No marginal has any part in a product with such a literal.
    if (is_ruled_out(literal)) {
      zeros_[product] = 2;
      return;
    }
    multiply(weight(literal));
  }
  for (const Variable variable : circuit_.free[product]) {
    if (is_unweighted(variable)) {
      ++doublings;
    } else {
      multiply(free_weight(variable));
    }
  }
  for (const std::uint32_t factor : circuit_.factors[product]) multiply(sums_[factor]);
  if (!set_aside.empty()) running *= bayesat::product(std::move(set_aside));
  if (doublings > 0) running <<= doublings;
  zeros_[product] = static_cast<std::uint8_t>(std::min<std::size_t>(zeros, 2));
}

/// The way down. The flow through a part is its value times the total's derivative by it. All parts of a
/// product get the product's flow, so an edge costs one addition, and only a sum divides. Weights of both
/// signs can cancel to a value of 0 whose derivative still matters; the flow through such a part is the
/// derivative alone.
class Evaluation::Descent {
 public:
  explicit Descent(const Evaluation& up)
      : up_(up),
        pacer_(up.budget_),
        bytes_(up.bytes_ + bytes_a_number * (up.sums_.size() + up.kinds_.size())) {
    require_memory(bytes_, up.budget_);
    through_sum_.resize(up.sums_.size());
    through_true_.resize(up.variables());
    through_free_.resize(up.variables());
  }

  std::vector<Integer> marginals() && {
    const Dnnf& circuit = up_.circuit_;
    add(through_sum_.back(), up_.total() == 0 ? up_.one_ : up_.total());
    for (std::size_t sum = circuit.sums(); sum-- > 0;) {
      Integer derivative = std::move(through_sum_[sum]);
      if (derivative == 0) continue;
      bytes_ -= sizeof(mp_limb_t) * limbs(derivative);
      divide_out(derivative, up_.sums_[sum]);
      for (std::size_t i = circuit.starts[sum]; i < circuit.starts[sum + 1]; ++i) descend(i, derivative);
    }
    for (std::uint32_t i = 0; i < up_.variables(); ++i) {
      if (through_free_[i] == 0) continue;
      divide_out(through_free_[i], up_.free_weight(Variable{i}));
      through_free_[i] *= up_.weight(positive(Variable{i}));
      add(through_true_[i], through_free_[i]);
    }
    return std::move(through_true_);
  }

 private:
  void descend(std::size_t product, const Integer& derivative) {
    if (up_.zeros_[product] > 1) return;
    flow_ = derivative * up_.products_[product];
    // With one part of 0, the derivative by any other part is 0.
    const bool reaches_all = up_.zeros_[product] == 0;
    const Dnnf& circuit = up_.circuit_;
    for (const Literal literal : circuit.literals[product]) {
      if (reaches_all && literal.is_positive()) add(through_true_[index(literal.variable())], flow_);
    }
    for (const Variable variable : circuit.free[product]) {
      if (reaches_all || up_.free_weight(variable) == 0) add(through_free_[index(variable)], flow_);
    }
    for (const std::uint32_t factor : circuit.factors[product]) {
      if (reaches_all || up_.sums_[factor] == 0) add(through_sum_[factor], flow_);
    }
    pacer_.spend(40 + circuit.literals[product].size() + 8 * limbs(flow_));
  }

  void add(Integer& through, const Integer& flow) {
    const std::size_t before = limbs(through);
    through += flow;
    pacer_.spend(4 + limbs(flow));
    if (limbs(through) == before) return;
    bytes_ += sizeof(mp_limb_t) * (limbs(through) - before);
    require_memory(bytes_, up_.budget_);
  }

  const Evaluation& up_;
  Pacer pacer_;
  std::size_t bytes_;
  std::vector<Integer> through_sum_;
  std::vector<Integer> through_true_;  ///< By variable, as a positive literal.
  std::vector<Integer> through_free_;
  Integer flow_;
};

std::vector<Integer> Evaluation::marginals() const {
  return Descent(*this).marginals();
}

}  // namespace bayesat::search
