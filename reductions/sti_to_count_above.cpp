// Membership in PP, with fair coins alone. Each vertex draws a number below its table's common denominator D.
// In every row the states share out those D numbers in proportion, and comparators find whose the drawn one
// is. All draws are equally likely, so Pr(e) is the share of them that lead to e.
#include <memory>

#include "bayesat/reductions/hard_evidence.hpp"
#include "bayesat/reductions/network_circuit.hpp"
#include "bayesat/reductions/noisy_max.hpp"
#include "bayesat/reductions/steps.hpp"

namespace bayesat::reductions {
namespace {

Integer common_denominator(const Table& table) {
  Integer common = 1;
  for (std::size_t row = 0; row < table.rows(); ++row) {
    const Integer sum = table.row_sum(row);
    for (std::uint32_t state = 0; state < table.states; ++state) {
      common = lcm(common, sum / gcd(sum, table.weights[row * table.states + state]));
    }
  }
  return common;
}

/// Whether the number with these digits, the least significant first, is less than `bound`. One gate for each
/// run of equal digits in the bound.
Signal less_than(CircuitBuilder& builder, const Signals& digits, const Integer& bound) {
  if (bit_length(bound) > digits.size()) return truth;
  const auto is_one = [&](std::size_t place) { return mpz_tstbit(bound.get_mpz_t(), place) != 0; };
  Signal less = ~truth;
  for (std::size_t place = 0; place < digits.size();) {
    const bool ones = is_one(place);
    Signals run{less};
    for (; place < digits.size() && is_one(place) == ones; ++place) run.push_back(~digits[place]);
    less = ones ? builder.any(std::move(run)) : builder.all(std::move(run));
  }
  return less;
}

struct Draws {
  CircuitBuilder builder;
  Signals in_range;
  std::vector<Integer> denominators;

  Signals picks(const Table& table) {
    const Integer denominator = common_denominator(table);
    Signals digits(bit_length(denominator - 1));
    for (Signal& digit : digits) digit = builder.input();
    in_range.push_back(less_than(builder, digits, denominator));
    denominators.push_back(denominator);
    Signals picked;
    for (std::size_t row = 0; row < table.rows(); ++row) {
      const Integer sum = table.row_sum(row);
      Integer so_far = 0;
      Signal earlier = ~truth;
      for (std::uint32_t state = 0; state < table.states; ++state) {
        so_far += table.weights[row * table.states + state];
        const Signal up_to_here =
            so_far == sum ? truth : less_than(builder, digits, so_far * denominator / sum);
        picked.push_back(builder.all({up_to_here, ~earlier}));
        earlier = up_to_here;
      }
    }
    return picked;
  }
};

/// The greatest count that does not pass a threshold of `value`, which is not negative.
Integer most_that_fails(const Rational& value, bool or_equal) {
  return Integer(value) - (or_equal && value.get_den() == 1 ? 1 : 0);
}

}  // namespace

Reduced sti_to_count_above(Instance source) {
  auto& instance = std::get<NetworkInstance>(source.body);
  const Threshold threshold = required_threshold(instance.question);
  const auto own = keep_first(instance.network.size());
  const Rational scale = harden_evidence(instance);
  if (auto expanded = expand_noisy_max(instance.network)) instance.network = std::move(*expanded);

  const std::uint32_t vertices = instance.network.size();
  const auto draws = std::make_shared<Draws>();
  const auto encoded = std::make_shared<NetworkCircuit>(vertices);
  const Signal evidence =
      encoded->encode(draws->builder, instance.network, instance.question.evidence.findings,
                      [&](Vertex, const Table& table) { return draws->picks(table); });
  const Signal output = draws->builder.all({draws->builder.all(draws->in_range), evidence});
  const Rational per_model = scale / product(draws->denominators);

  FormulaInstance target{.circuit = draws->builder.finish(output),
                         .more_than = most_that_fails(threshold.value / per_model, threshold.or_equal)};
  const auto witness = [=](const Witness& model) {
    return own(witness_of(encoded->outcome(draws->builder.evaluate(assignment_of(model))), vertices));
  };
  return {{Problem::count_above, std::move(target)}, {per_model, 0, witness}};
}

}  // namespace bayesat::reductions
