#include "bayesat/sample/fresh_run.hpp"

#include "bayesat/program/deep.hpp"

namespace bayesat::sample {

double FreshRun::make() {
  begin(nullptr);
  program::Graph& graph = cells_.graph();
  graph.spend(*graph.program().body);
  if (weigh(cells_.of(graph.effect())) == impossible) return impossible;
  evaluate_result();
  return log_weight_;
}

double FreshRun::weigh(Cell& cell) {
  log_weight_ = 0;
  if (cell.kind != Kind::draw) return demand(cell) ? log_weight_ : impossible;
  const double score = distribution(cell).score(given_->values[cell.place]);
  return std::isfinite(score) ? score : impossible;
}

const program::Distribution& FreshRun::evaluate_distribution(Cell& draw) {
  for (std::size_t i = 0; i < draw.arity; ++i) demand(cells_.input(draw, i));
  try {
    return Cells::distribution(draw);
  } catch (const program::Fault& fault) {
    cells_.refuse(draw, fault);
  }
}

bool FreshRun::evaluate(Cell& cell) {
  if (program::stack_is_low()) return program::on_new_stack([&] { return evaluate(cell); });
  cells_.graph().spend(*cell.site->term);
  cell.visit = run_;
  for (std::size_t i = 0; i < cell.arity; ++i) {
    if (!demand(cells_.input(cell, i))) return false;
  }
  try {
    if (cell.steps()) {
      Cell* other = cell.now.stands_for = cells_.step(cell);
      if (other == nullptr) return true;
      if (!demand(*other)) return false;
      cell.now.value = other->now.value;
    } else if (cell.kind == Kind::draw) {
      cell.now.value = Cells::distribution(cell).draw(random_);
    } else if (!cell.is_effect) {
      cell.now.value = cells_.compute(cell);
    } else if (cell.kind != Kind::sequence) {
      densities_ += is_continuous(cell.distribution.family()) ? 1 : 0;
      return (log_weight_ += Cells::weigh(cell)) != impossible;
    }
  } catch (const program::Fault& fault) {
    cells_.refuse(cell, fault);
  }
  return true;
}

}  // namespace bayesat::sample
