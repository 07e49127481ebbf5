// A contraction in doubles, with one wide exponent and one count of roundings for each table. A table's
// non-zero entries are kept within the safe range, so nothing ever underflows.
#include <cmath>

#include "bayesat/eliminate/contract/passes.hpp"
#include "bayesat/eliminate/contract/stepper.hpp"

namespace bayesat::eliminate {
namespace {

struct OutOfRange {};

struct ScaledTable {
  Buffer values;
  std::int64_t exponent = 0;
  std::uint64_t roundings = 0;
  Range range{1, 1};  ///< Bounds on the non-zero values; they hold for the rounded values too.
};

bool is_safe(Range range) {
  static const double limit = std::ldexp(1, safe_exponent);
  return range.least >= 1 / limit && range.greatest <= limit;
}

class FloatingPass {
 public:
  FloatingPass(const Subproblem& subproblem, const Plan& plan,
               std::span<const std::optional<RealTable>> inputs, const Context& context, bool measures)
      : subproblem_(subproblem),
        program_(plan.program),
        inputs_(inputs),
        measures_(measures),
        stepper_(context, plan.cost.peak_entries) {}

  ScaledTable load(TableId table) {
    ScaledTable stored{stepper_.allocate(program_.size(table))};
    if (program_.instructions[table].kind == Instruction::Kind::clauses) {
      clause_values(subproblem_, program_, table, stored.values.span());
      return stored;
    }
    const std::optional<RealTable>& input =
        inputs_[potential_positions(subproblem_, program_, table, positions_)];
    if (!input) throw OutOfRange();
    for (std::size_t i = 0; i < positions_.size(); ++i)
      stored.values.data()[i] = input->values[positions_[i]];
    stored.exponent = input->exponent;
    stored.roundings = input->roundings;
    measure(stored);
    return stored;
  }

  ScaledTable step(TableId table, const ScaledTable& a, const ScaledTable& b) {
    const bool is_max = program_.instructions[table].kind == Instruction::Kind::max;
    const double terms = is_max ? 1 : program_.work[table] / program_.entries[table];
    // However the terms are grouped, none passes through more additions than there are terms.
    ScaledTable out{stepper_.allocate(program_.size(table)),
                    a.exponent + b.exponent,
                    a.roundings + b.roundings + 1 + static_cast<std::uint64_t>(terms),
                    {a.range.least * b.range.least, a.range.greatest * b.range.greatest * terms * 1.001}};
    axes_of(program_, table, axes_);
    stepper_.multiply({is_max ? Ring::max : Ring::sum, a.values.data(), b.values.data(), out.values.data()},
                      axes_);
    if (!is_safe(out.range) || (measures_ && (out.exponent != 0 || out.range.greatest > 0x1p48)))
      measure(out);
    return out;
  }

 private:
  /// Scaling by a power of two is exact.
  void measure(ScaledTable& stored) const {
    stored.range = stepper_.range(stored.values.span());
    if (stored.range.greatest == 0) stored.range = {1, 1};
    if (is_safe(stored.range)) return;
    const int shift = (std::ilogb(stored.range.least) + std::ilogb(stored.range.greatest)) / 2;
    const double factor = std::ldexp(1, -shift);
    stored.range = {stored.range.least * factor, stored.range.greatest * factor};
    if (!is_safe(stored.range)) throw OutOfRange();
    for (double& value : stored.values.span()) value *= factor;
    stored.exponent += shift;
  }

  const Subproblem& subproblem_;
  const Program& program_;
  std::span<const std::optional<RealTable>> inputs_;
  bool measures_;
  Stepper stepper_;
  std::vector<Axis> axes_;
  std::vector<std::uint32_t> positions_;
};

/// The last term covers the rounding of the logarithm and of the sum.
double log2_bound(const ScaledTable& stored) {
  return std::log2(stored.range.greatest) + static_cast<double>(stored.exponent) +
         0x1p-50 * static_cast<double>(stored.roundings) + 0.001;
}

}  // namespace

std::optional<Tables<Estimate>> contract_floating(const Subproblem& subproblem, const Plan& plan,
                                                  std::span<const std::optional<RealTable>> inputs,
                                                  const Context& context, std::vector<double>* log2_bounds) {
  FloatingPass pass(subproblem, plan, inputs, context, log2_bounds != nullptr);
  context.statistics.multiply_adds += plan.cost.multiply_adds;
  try {
    const std::vector<ScaledTable> outputs =
        run<ScaledTable>(plan.schedule, [&](TableId table, const ScaledTable* a, const ScaledTable* b) {
          ScaledTable stored = a == nullptr ? pass.load(table) : pass.step(table, *a, *b);
          if (log2_bounds != nullptr) (*log2_bounds)[table] = log2_bound(stored);
          return stored;
        });
    Tables<Estimate> tables;
    for (const ScaledTable& output : outputs) {
      std::vector<Estimate>& table = tables.emplace_back();
      for (const double value : output.values.span())
        table.emplace_back(value, output.exponent, output.roundings);
    }
    return tables;
  } catch (const OutOfRange&) {
    return std::nullopt;
  }
}

}  // namespace bayesat::eliminate
