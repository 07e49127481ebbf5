#include "bayesat/sample/conjugate.hpp"

#include <algorithm>

namespace bayesat::sample {
namespace {

using program::Operator;

/// slope * draw + offset.
struct Line {
  double slope = 0;
  double offset = 0;
  bool is_proportional = false;  ///< By its shape.
};

class Conditional {
 public:
  Conditional(const Trace& trace, Cell& draw) : trace_(trace), draw_(draw) {
    const program::Distribution& prior = Cells::distribution(draw);
    family_ = prior.family() == Family::exponential ? Family::gamma : prior.family();
    a_ = prior.first();
    b_ = prior.second();
    if (prior.family() == Family::exponential) b_ = std::exchange(a_, 1);
    if (family_ != Family::normal) return;
    b_ = 1 / (b_ * b_);
    a_ *= b_;
  }

  bool absorb(const Cell& use) {
    const Family family = use.distribution.family();
    const bool is_score = use.kind == Kind::score;
    if (is_score && trace_.depends(*use.inputs[use.arity - 1])) return false;
    const Value seen = is_score ? use.input_value(use.arity - 1) : use.now.value;
    const std::size_t parameter = family == Family::gamma ? 1 : 0;
    if ((family == Family::normal || family == Family::gamma) && trace_.depends(*use.inputs[1 - parameter])) {
      return false;
    }
    if (family_ == Family::beta) return is_the_draw(use.inputs[0]) && absorb_trials(family, seen);
    patience_ = 256;
    const std::optional<Line> line = line_of(*use.inputs[parameter]);
    if (!line) return false;
    if (family_ == Family::gamma) return line->is_proportional && absorb_rate(use, line->slope, seen);
    if (family != Family::normal) return false;
    const double sd = use.input_value(1).real();
    const double gain = line->slope / (sd * sd);
    a_ += gain * (seen.real() - line->offset);
    b_ += gain * line->slope;
    return true;
  }

  std::optional<Value> draw(Random& random) const {
    if (!std::isfinite(a_) || !std::isfinite(b_) || b_ <= 0) return std::nullopt;
    if (family_ == Family::normal)
      return Value::of_real(a_ / b_ + program::standard_normal(random) / std::sqrt(b_));
    return program::Distribution::unchecked(family_, a_, b_).draw(random);
  }

 private:
  bool absorb_trials(Family family, Value seen) {
    if (family == Family::bernoulli) {
      (seen.truth() ? a_ : b_) += 1;
    } else if (family == Family::geometric) {
      a_ += 1;
      b_ += seen.real();
    }
    return family == Family::bernoulli || family == Family::geometric;
  }

  bool absorb_rate(const Cell& use, double factor, Value seen) {
    const Family family = use.distribution.family();
    if (family != Family::poisson && family != Family::exponential && family != Family::gamma) return false;
    a_ += family == Family::poisson ? seen.real() : family == Family::gamma ? use.input_value(0).real() : 1;
    b_ += family == Family::poisson ? factor : factor * seen.real();
    return true;
  }

  bool is_the_draw(const Cell* cell) const {
    while (cell->now.stands_for != nullptr) cell = cell->now.stands_for;
    return cell == &draw_;
  }

  /// Gives up on a long formula, which bounds both the depth and the cost of shared parts.
  std::optional<Line> line_of(const Cell& cell) {
    if (&cell == &draw_) return Line{1, 0, true};
    if (!trace_.depends(cell)) return Line{0, cell.now.value.real(), false};
    if (--patience_ < 0) return std::nullopt;
    if (cell.now.stands_for != nullptr) return line_of(*cell.now.stands_for);
    if (cell.kind != Kind::operation || (cell.op > Operator::divide && cell.op != Operator::negate)) {
      return std::nullopt;
    }
    const std::optional<Line> left = line_of(*cell.inputs[0]);
    if (left && cell.op == Operator::negate) return Line{-left->slope, -left->offset, left->is_proportional};
    const std::optional<Line> right = left ? line_of(*cell.inputs[1]) : std::nullopt;
    if (!right) return std::nullopt;
    if (cell.op <= Operator::subtract) {
      const double sign = cell.op == Operator::add ? 1 : -1;
      return Line{left->slope + sign * right->slope, left->offset + sign * right->offset,
                  left->is_proportional && right->is_proportional};
    }
    const bool on_right = trace_.depends(*cell.inputs[1]);
    if (on_right && (cell.op == Operator::divide || trace_.depends(*cell.inputs[0]))) return std::nullopt;
    const Line& line = on_right ? *right : *left;
    const double factor = on_right                      ? left->offset
                          : cell.op == Operator::divide ? 1 / right->offset
                                                        : right->offset;
    return Line{line.slope * factor, line.offset * factor, line.is_proportional};
  }

  const Trace& trace_;
  const Cell& draw_;
  Family family_;
  double a_;  ///< For a normal, mean times precision.
  double b_;  ///< For a normal, precision.
  int patience_ = 0;
};

}  // namespace

std::optional<Value> draw_from_conditional(const Trace& trace, Cell& draw, Random& random) {
  const auto decides = [&](const Cell* cell) {
    if (cell->kind == Kind::whole || cell->kind == Kind::equal) return false;  // They only pass items on.
    return trace.depends(*cell->inputs[0]) || trace.depends(*cell->inputs[cell->arity - 1]);
  };
  if (std::ranges::any_of(trace.deciders(), decides)) return std::nullopt;
  if (trace.scores().empty() && trace.draws().empty()) return Cells::distribution(draw).draw(random);
  if (draw.distribution.family() == Family::uniform) return std::nullopt;
  Conditional conditional(trace, draw);
  const auto absorb = [&](const Cell* use) { return conditional.absorb(*use); };
  if (!std::ranges::all_of(trace.scores(), absorb) || !std::ranges::all_of(trace.draws(), absorb)) {
    return std::nullopt;
  }
  return conditional.draw(random);
}

}  // namespace bayesat::sample
