// A contraction one entry at a time, in any number type: the twin of the vector kernel, and the way for
// numbers that fit no lane.
#pragma once

#include <cassert>

#include "bayesat/base/budget.hpp"
#include "bayesat/eliminate/contract/loops.hpp"
#include "bayesat/eliminate/contract/plan.hpp"

namespace bayesat::eliminate {

/// The entries of an input table, with entry(source) for each entry of a potential.
template <class Number, class Entry>
std::vector<Number> load_input(const Subproblem& subproblem, const Program& program, TableId table,
                               Entry entry) {
  std::vector<Number> numbers(program.size(table));
  if (program.instructions[table].kind == Instruction::Kind::clauses) {
    std::vector<double> values(numbers.size());
    clause_values(subproblem, program, table, values);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (values[i] != 0) numbers[i] = Number(1);
    }
  } else {
    std::vector<std::uint32_t> positions;
    const std::uint32_t potential = potential_positions(subproblem, program, table, positions);
    for (std::size_t i = 0; i < positions.size(); ++i) numbers[i] = entry(Source{potential, positions[i]});
  }
  return numbers;
}

/// load(table) gives a table that is not made by a step; add_product(total, a, b, kind) returns its cost.
template <class Number, class Load, class AddProduct>
Tables<Number> contract_plainly(const Program& program, const Schedule& schedule, const Budget& budget,
                                Load load, AddProduct add_product) {
  using Stored = std::vector<Number>;
  Pacer pacer(budget);
  Loops loops;
  std::vector<Axis> axes;
  return run<Stored>(schedule, [&](TableId table, const Stored* a, const Stored* b) {
    if (a == nullptr) return load(table);
    axes_of(program, table, axes);
    loops.plan(axes, {1, 1, 1});
    assert(a->size() == program.size(program.instructions[table].a));
    assert(b->size() == program.size(program.instructions[table].b));
    Stored out(program.size(table));
    for (std::size_t tile = 0; tile < loops.tiles(); ++tile) {
      for (std::size_t layer = 0; layer < loops.layers(); ++layer) {
        const Offsets base = loops.base(tile, layer);
        for (const Offsets& row : loops.rows()) {
          for (const Offsets& term : loops.terms()) {
            const Offsets at = base + row + term;
            pacer.spend(add_product(out[at.out], (*a)[at.a], (*b)[at.b], program.instructions[table].kind));
          }
        }
      }
    }
    return out;
  });
}

}  // namespace bayesat::eliminate
