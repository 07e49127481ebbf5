#include "bayesat/eliminate/algebra.hpp"

#include <cmath>

#include "bayesat/eliminate/contract/floating.hpp"
#include "bayesat/eliminate/contract/plain.hpp"
#include "bayesat/number/remainders.hpp"

namespace bayesat::eliminate {
namespace {

/// For large tables, where memory sets the pace.
constexpr double seconds_per_double = 0.6e-9;

double log2_bound(const Naturals& integers) {
  std::uint64_t words = 1;
  std::size_t bits = 0;
  for (std::size_t i = 0; i < integers.size(); ++i) {
    if (const auto word = integers.word(i)) {
      words = std::max(words, *word);
    } else {
      bits = std::max(bits, bit_length(integers[i]));
    }
  }
  return std::max(static_cast<double>(bits), std::log2(static_cast<double>(words)) + 1e-6);
}

}  // namespace

Approximate::Approximate(const Model& model, const Context& context) : model_(model) {
  Pacer pacer(context.budget);
  reals_.reserve(model.potentials.size());
  for (const Potential& potential : model.potentials) {
    reals_.push_back(real_table(potential));
    pacer.spend(potential.cells.size());
  }
}

Estimate Approximate::entry(Source source) const {
  if (const auto& real = reals_[source.potential])
    return Estimate(real->values[source.offset], real->exponent, real->roundings);
  const Potential& potential = model_.potentials[source.potential];
  return estimate_entry(*potential.table, potential.cells[source.offset]);
}

Estimate Approximate::free_variables(std::span<const Var> variables) const {
  Estimate ways(1.0);
  for (const Var variable : variables) ways *= Estimate(model_.states(variable));
  return ways;
}

Rates Approximate::rates(const Subproblem&) {
  return {seconds_per_double, BufferPool::bytes_per_entry};
}

Tables<Estimate> Approximate::contract(const Subproblem& subproblem, const Plan& plan,
                                       const Context& context) const {
  ++context.statistics.contractions;
  if (context.options.arithmetic != Options::Arithmetic::gmp) {
    if (auto tables = contract_floating(subproblem, plan, reals_, context)) return std::move(*tables);
  }
  // Each entry needs an exponent of its own.
  if (plan.cost.peak_entries * sizeof(Estimate) > static_cast<double>(context.budget.memory()))
    throw DoesNotFit();
  const auto load = [&](TableId table) {
    return load_input<Estimate>(subproblem, plan.program, table,
                                [&](Source source) { return entry(source); });
  };
  return contract_plainly<Estimate>(
      plan.program, plan.schedule, context.budget, load,
      [](Estimate& total, Estimate a, const Estimate& b, Instruction::Kind kind) {
        a *= b;
        if (kind == Instruction::Kind::max) {
          total.raise_to(a);
        } else {
          total += a;
        }
        return std::size_t{5};
      });
}

Exact::Exact(const Model& model, const Context& context)
    : model_(model), in_gmp_(context.options.arithmetic == Options::Arithmetic::gmp) {
  Pacer pacer(context.budget);
  denominators_.reserve(model.potentials.size());
  inputs_.numerators.reserve(model.potentials.size());
  for (const Potential& potential : model.potentials) {
    IntegerTable table = integer_table(potential);
    inputs_.log2_bounds.push_back(log2_bound(table.numerators));
    inputs_.reals.push_back(real_table(table.numerators, inputs_.log2_bounds.back()));
    inputs_.numerators.push_back(std::move(table.numerators));
    denominators_.push_back(std::move(table.denominator));
    pacer.spend(20 * potential.cells.size());
  }
}

Integer Exact::free_variables(std::span<const Var> variables) const {
  Integer ways = 1;
  std::size_t doublings = 0;
  for (const Var variable : variables) {
    if (model_.states(variable) == 2) {
      ++doublings;
    } else {
      ways *= model_.states(variable);
    }
  }
  return ways <<= doublings;
}

double Exact::bits(const Subproblem& subproblem) const {
  auto bits = static_cast<double>(subproblem.variables.size());
  for (const Source source : subproblem.sources)
    bits += source.is_clause() ? 0 : inputs_.log2_bounds[source.potential];
  return bits;
}

Rates Exact::rates(const Subproblem& subproblem) const {
  const double length = bits(subproblem);
  if (in_gmp_) return {20e-9 + length * 1e-11, 48 + length / 8, true};
  // Most steps lie far below the root, and need a small share of its primes.
  return {seconds_per_double * (length <= 53 ? 1 : 1.5 + length / bits_per_prime / 5),
          BufferPool::bytes_per_entry, true};
}

Tables<Integer> Exact::contract(const Subproblem& subproblem, const Plan& plan,
                                const Context& context) const {
  ++context.statistics.contractions;
  return contract_exactly(subproblem, plan, inputs_, context);
}

}  // namespace bayesat::eliminate
